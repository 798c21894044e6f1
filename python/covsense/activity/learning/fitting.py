# SPDX-License-Identifier: GPL-3.0-or-later
"""Fits a given number of on/off components to slot spectra, and compares fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._native import native
from ..signatures import Split

Array = NDArray[Any]

NESTED = 0.95
"""One component is within another if they are on together for this share of its slots."""
NEIGHBOURS = 6
"""On each side. With fewer, the noise in weak transmitters' gains makes merging them pay."""


def divergence(measured: Array, modelled: Array) -> Array:
    """Itakura and Saito's, per bin."""
    ratios = measured / modelled
    return np.maximum((ratios - np.log(ratios)).mean(axis=-1) - 1, 1e-6)


def cosines(spectra: Array) -> Array:
    units = spectra / np.maximum(np.linalg.norm(spectra, axis=1, keepdims=True), 1e-30)
    return units @ units.T


def is_interior(states: Array) -> Array:
    """Which slots have the same state as both neighbours."""
    same = states[1:] == states[:-1]
    return np.concatenate([[False], same[1:] & same[:-1], [False]])


def _from_neighbours(gains: Array) -> Array:
    """Each gain as the mean of the others nearby in its packet, or 1 if there are none."""
    on = gains > 0
    runs = np.cumsum(np.diff(on, axis=0, prepend=False), axis=0)
    sums, counts = np.zeros((2, *gains.shape), np.float32)
    for lag in range(1, NEIGHBOURS + 1):
        same = runs[lag:] == runs[:-lag]
        sums[lag:] += same * gains[:-lag]
        sums[:-lag] += same * gains[lag:]
        counts[lag:] += same
        counts[:-lag] += same
    return on * (sums + (counts == 0)) / np.maximum(counts, 1)


@dataclass(frozen=True)
class Fit:
    """A model, and the slots decoded with it."""

    measured: Array
    """(slots, bins)"""
    rows: Array
    """The floor, then the components."""
    free_gains: bool
    states: Array
    misfits: Array
    gains: Array
    """(slots, rows), 0 while off."""

    @property
    def count(self) -> int:
        return len(self.rows) - 1

    @cached_property
    def on(self) -> Array:
        return self.gains[:, 1:] > 0

    @cached_property
    def interior(self) -> Array:
        return is_interior(self.states)

    @cached_property
    def toggles(self) -> int:
        return int(np.count_nonzero(self.on[1:] != self.on[:-1]))

    @cached_property
    def costs(self) -> Array:
        """Each slot's, in nats. Free gains come from its neighbours, so they cannot overfit."""
        misfits = self.misfits
        if self.free_gains:
            misfits = divergence(self.measured, _from_neighbours(self.gains) @ self.rows)
        return self.rows.shape[1] / 4 * np.log(misfits)

    @property
    def total_cost(self) -> float:
        return float(self.costs.sum()) + native.toggle_cost * self.toggles

    @property
    def component_cost(self) -> float:
        """The nats that a component has to earn."""
        return self.rows.shape[1] / 4 * float(np.log(len(self.states)))

    def margin_over(self, smaller: Fit) -> float:
        """Positive if the extra component pays. Packets' edges fit no state, so do not count."""
        earned = float((smaller.costs - self.costs)[self.interior].sum())
        toggles = self.toggles - smaller.toggles
        return earned - native.toggle_cost * toggles - self.component_cost

    def any_on(self, components: list[int]) -> Array:
        return np.asarray(self.on[:, components].any(axis=1))

    def mean_spectrum(self, rows: Array) -> Array:
        """Of the sum of these rows, while any of them is on."""
        gains = self.gains[:, rows]
        gains = gains[gains.any(axis=1)]
        return (gains.mean(axis=0) if len(gains) else np.ones(len(rows))) @ self.rows[rows]

    def with_rows(self, rows: Array) -> Fit:
        return track(self.measured, rows, self.free_gains)


def track(
    measured: Array,
    rows: Array,
    free_gains: bool = False,
    splits: Sequence[Split] = (),
    moments: Array | None = None,
    owners: Sequence[int] | None = None,
) -> Fit:
    cumulants = [(split.cumulants.tolist(), split.spread) for split in splits]
    owners = owners or [-1] * (len(rows) - 1)
    model = native.ActivityModel(rows[0], rows[1:], owners, cumulants, free_gains)
    states, misfits, gains = model.track(measured, np.empty(0) if moments is None else moments)
    return Fit(measured, rows, free_gains, states, misfits, gains.reshape(len(states), -1))


def refine(fit: Fit, rounds: int = 4) -> Fit:
    """Alternates between the spectra and the states."""
    for done in range(rounds):
        previous, fit = fit, fit.with_rows(updated_rows(fit))
        if done and np.array_equal(fit.states[fit.interior], previous.states[fit.interior]):
            break
    return fit


def updated_rows(fit: Fit) -> Array:
    """Weighted least squares in each bin, over the interior slots, with no negative power."""
    if not fit.interior.any():
        return fit.rows
    gains, measured = fit.gains[fit.interior].astype(float), fit.measured[fit.interior]
    size = len(fit.rows)
    weights = (gains * np.sqrt(fit.misfits[fit.interior, None])) @ fit.rows
    np.reciprocal(np.square(weights, out=weights), out=weights)
    if fit.free_gains:  # keeps the usual gain at 1
        uses = np.count_nonzero(gains, axis=0)
        gains /= np.exp(np.log(gains + (gains == 0)).sum(axis=0) / np.maximum(uses, 1))
    products = (gains[:, :, None] * gains[:, None, :]).reshape(len(gains), -1)
    normal = (weights.T @ products).reshape(-1, size, size)
    # A slight pull toward the present rows settles those that the slots leave open.
    pull = 1e-6 * np.einsum("fii->fi", normal)
    pull += pull == 0
    normal += pull[:, :, None] * np.eye(size)
    least = np.zeros_like(pull)
    least[:, 0] = 0.3 * measured.min(axis=0)
    targets = (weights * measured).T @ gains + pull * fit.rows.T - normal[:, :, 0] * least[:, :1]
    free = np.ones(pull.shape, bool)
    while True:
        held = np.where(free[:, :, None] & free[:, None, :], normal, np.eye(size))
        solution = np.linalg.solve(held, (targets * free)[:, :, None])[:, :, 0] * free
        if not (solution < 0).any():
            return (solution + least).T
        free &= solution >= 0
