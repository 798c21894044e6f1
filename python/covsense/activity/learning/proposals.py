# SPDX-License-Identifier: GPL-3.0-or-later
"""Guesses at a missing component, from the steady stretches that a fit explains worst."""

from __future__ import annotations

import numpy as np

from .fitting import Array, Fit, divergence

SEEDS = 24
MOST_PROPOSALS = 10


class Proposer:
    def __init__(self, measured: Array) -> None:
        thirds = measured[:-2], measured[1:-1], measured[2:]
        self._averages = (thirds[0] + thirds[1] + thirds[2]) / 3
        self._scatter = np.mean([divergence(each, self._averages) for each in thirds], axis=0)

    def propose(self, fit: Fit) -> list[Array]:
        """Sets of rows, each with one component more than the fit."""
        floor = fit.rows[0]
        states = np.arange(2**fit.count)[:, None] >> np.arange(fit.count) & 1
        levels = (floor + states @ fit.rows[1:]).astype(np.float32)
        proposals: list[Array] = []
        for seed in self._seeds(fit):
            average = self._averages[seed]
            ratios = levels / average
            overshoot = (np.maximum(ratios - 1, 0) ** 2).mean(axis=1)
            beneath = overshoot < 2 * self._scatter[seed] + 0.01
            if beneath.any():
                fullest = int(np.argmax(beneath * ratios.mean(axis=1)))
                guesses = [(floor, average - levels[state]) for state in sorted({0, fullest})]
            else:  # the floor itself holds a transmitter
                guesses = [(np.minimum(floor, average), floor - average), (floor, average - floor)]
            for base, excess in guesses:
                added = np.maximum(excess, 0)
                # Weak guesses are all close together, so they need differ by less.
                least = min(0.02, 0.5 * float(divergence(floor + added, floor)))
                if all(divergence(floor + added, floor + rows[-1]) > least for rows in proposals):
                    proposals.append(np.vstack([base, fit.rows[1:], added]))
            if len(proposals) >= MOST_PROPOSALS:
                break
        return proposals

    def _seeds(self, fit: Fit) -> list[int]:
        # The model is averaged as the slots are, or strong packets' edges would outscore all.
        gains = (fit.gains[:-2] + fit.gains[1:-1] + fit.gains[2:]) / 3
        scores = divergence(self._averages, gains @ fit.rows) / self._scatter
        seeds: list[int] = []
        while len(seeds) < SEEDS and scores.max() > 0:
            seeds.append(int(scores.argmax()))
            scores[max(seeds[-1] - 4, 0) : seeds[-1] + 5] = 0
        return seeds
