# SPDX-License-Identifier: GPL-3.0-or-later
"""Chooses the number of components."""

from __future__ import annotations

import numpy as np

from ..signatures import MAX_COMPONENTS
from .fitting import Array, Fit, refine, track
from .proposals import Proposer

QUIET_SLOTS = 8
REFINED_PROPOSALS = 3


def select(measured: Array) -> Fit:
    """Components at fixed gains, grown from the quietest slots."""
    quietest = np.argsort(np.log(measured).mean(axis=1), kind="stable")[:QUIET_SLOTS]
    return prune(grow(track(measured, measured[quietest].mean(axis=0, dtype=float)[None])))


def with_free_gains(fixed: Fit) -> Fit:
    """The fit with free gains if that needs fewer components, and otherwise the one given."""
    if not fixed.count:
        return fixed
    free = prune(refine(track(fixed.measured, fixed.rows, free_gains=True), 1))
    if free.count == fixed.count:
        return fixed
    free = prune(_undo_composites(refine(free)))
    # Copies at other levels may have taken the room of further transmitters.
    return prune(grow(free)) if fixed.count >= MAX_COMPONENTS - 1 else free


def grow(fit: Fit) -> Fit:
    proposer = Proposer(fit.measured)
    while fit.count < MAX_COMPONENTS:
        trials = [fit.with_rows(rows) for rows in proposer.propose(fit)]
        trials.sort(key=lambda trial: -trial.margin_over(fit))
        trials = [refine(trial, 1) for trial in trials[:REFINED_PROPOSALS]]
        if not trials:
            break
        best = _undo_composites(refine(max(trials, key=lambda trial: trial.margin_over(fit)), 3))
        if best.margin_over(fit) <= 0:
            break
        fit = best
    return fit


def prune(fit: Fit) -> Fit:
    while fit.count:
        trials = [fit.with_rows(np.delete(fit.rows, 1 + k, axis=0)) for k in range(fit.count)]
        trials.sort(key=fit.margin_over)
        for trial in trials[:2]:
            smaller = refine(trial, 3)
            if fit.margin_over(smaller) <= 0:
                fit = smaller
                break
        else:
            break
    return fit


def _undo_composites(fit: Fit) -> Fit:
    """Takes one component out of another that is really the sum of two."""
    for _ in range(fit.count):
        floor, components = fit.rows[0], fit.rows[1:]
        excess = (np.maximum(components - components[:, None], 0) / (components + floor)).sum(2)
        within = excess < 0.2 * (components / (components + floor)).sum(axis=1)
        np.fill_diagonal(within, False)
        trials = []
        for whole, part in np.argwhere(within):
            rows = fit.rows.copy()
            rows[1 + whole] = np.maximum(components[whole] - components[part], 0)
            trials.append(fit.with_rows(rows))
        best = min(trials, key=lambda trial: trial.total_cost, default=None)
        if best is None or best.total_cost > fit.total_cost + 4 * fit.component_cost:
            break
        best = refine(best, 2)
        if best.total_cost >= fit.total_cost:
            break
        fit = best
    return fit
