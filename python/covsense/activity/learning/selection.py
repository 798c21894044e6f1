# SPDX-License-Identifier: GPL-3.0-or-later
"""Chooses the number of components."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from ..signatures import MAX_COMPONENTS
from .fitting import NESTED, Array, Fit, cosines, divergence, refine, track
from .proposals import Proposer

QUIET_SLOTS = 8
REFINED_PROPOSALS = 3
SAME_SHAPE = 0.99
"""The cosine above which a component is a copy of another, or of the floor, at another level."""
MANY_COPIES = 4
"""Stopping at fewer can leave two weak, alike transmitters as one, which free gains never part."""
ANOTHER_FLOOR = 0.15
"""The divergence from which a floor has taken up a signal, such as a sweep."""


def select(measured: Array, stop_at_copies: bool = False) -> Fit:
    """Components at fixed gains, grown from the quietest slots.

    A level that changes shows as ever more copies, each of which doubles the states to search.
    `stop_at_copies` leaves such a fit unfinished, for `with_free_gains` to finish.
    """
    quietest = np.argsort(np.log(measured).mean(axis=1), kind="stable")[:QUIET_SLOTS]
    empty = track(measured, measured[quietest].mean(axis=0, dtype=float)[None])
    fit = grow(empty, stop_at_copies)
    return fit if stop_at_copies and has_many_copies(fit) else prune(fit)


def with_free_gains(fixed: Fit) -> Fit:
    """The fit with free gains if that needs fewer components, and otherwise the one given."""
    if not fixed.count:
        return fixed
    # Copies stand in for each other, so pruning one at a time can stall. They go at once,
    # and growing takes back any that differs in more than its level.
    free = prune(refine(track(fixed.measured, _merged_copies(fixed), free_gains=True), 1))
    if free.count == fixed.count:
        return fixed
    free = prune(_undo_composites(_undo_pedestals(refine(free))))
    if (grown := grow(_undo_loans(free))) is not free:
        free = prune(grown)
    ratios = free.rows[0] / fixed.rows[0]
    if divergence(ratios, ratios.mean()) > ANOTHER_FLOOR:
        return prune(grow(fixed))
    return free if free.count < fixed.count or has_many_copies(fixed) else fixed


def has_many_copies(fit: Fit) -> bool:
    """Fewer will do in a fit that is nearly full, whose last components cost the most to find."""
    needed = MANY_COPIES // 2 if fit.count >= MAX_COMPONENTS - 2 else MANY_COPIES
    return len(fit.rows) - len(_merged_copies(fit)) >= needed


def _merged_copies(fit: Fit) -> Array:
    """One row for each shape, at the mean level that it and its copies have together."""
    originals = (cosines(fit.rows) > SAME_SHAPE).argmax(axis=1)
    return np.array(
        [fit.mean_spectrum(np.flatnonzero(originals == k)) for k in np.unique(originals)]
    )


def grow(fit: Fit, stop_at_copies: bool = False) -> Fit:
    proposer = Proposer(fit.measured)
    while fit.count < MAX_COMPONENTS and not (stop_at_copies and has_many_copies(fit)):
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
        trials = [_without(fit, 1 + k) for k in range(fit.count)]
        trials.sort(key=fit.margin_over)
        for trial in trials[:2]:
            smaller = refine(trial, 3)
            if fit.margin_over(smaller) <= 0:
                fit = smaller
                break
        else:
            break
    return fit


def _without(fit: Fit, row: int) -> Fit:
    """Drops a row. If it is part of another, which is on whenever it is, that takes its power."""
    on, rows = fit.gains[fit.interior] > 0, fit.rows.copy()
    together = on[on[:, row]].sum(axis=0)
    shares = together / np.maximum(on.sum(axis=0), 1)
    shares[(together <= NESTED * together[row]) | (shares < 0.5)] = shares[row] = 0
    rows[shares.argmax()] += shares.max() * rows[row]
    return fit.with_rows(np.delete(rows, row, axis=0))


def _undo_pedestals(fit: Fit) -> Fit:
    """Takes out of the components what they took up of a drifting floor at fixed gains."""
    floor, components = fit.rows[0], fit.rows[1:]
    pedestals = np.quantile(components / floor, 0.1, axis=1)[:, None] * floor
    trial = refine(fit.with_rows(np.vstack([floor, np.maximum(components - pedestals, 0)])), 2)
    return min(fit, trial, key=lambda each: each.total_cost)


def _undo_loans(fit: Fit) -> Fit:
    """Completes a component that is never on without another, which lends it some spectrum."""
    for _ in range(fit.count):
        gains = fit.gains[fit.interior, 1:]
        trials = []
        for k, lender in permutations(range(fit.count), 2):
            own, lent = gains[gains[:, k] > 0][:, [k, lender]].T
            if np.count_nonzero(lent) > NESTED * len(lent):
                rows = fit.rows.copy()
                rows[1 + k] += np.quantile(lent / own, 0.25) * rows[1 + lender]
                trials.append(refine(fit.with_rows(rows), 2))
        best = min(trials, key=lambda trial: trial.total_cost, default=fit)
        if best.total_cost >= fit.total_cost:
            break
        fit = best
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
