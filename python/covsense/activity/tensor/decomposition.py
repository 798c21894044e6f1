# SPDX-License-Identifier: GPL-3.0-or-later
"""The sparse rank-(R, R, 1) block decomposition of a stack of trispectrum slices."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations, product
from numbers import Real as Number
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment

from .factors import FactorFit
from .states import Candidate, StateSearch

Real = NDArray[np.float64]
Mask = NDArray[np.bool_]

MAX_COUNT = 8
MAX_CHOSEN_RANK = 8


class Decomposition(NamedTuple):
    """Slice i is about F diag(C[i] W) F^T."""

    factors: Real
    """F, (bins, sum of ranks), in unit columns. A linear modulation's first is its spectrum."""
    activity: Mask
    """C, (slices, transmitters)"""
    grouping: Real
    """W, (transmitters, sum of ranks). Each column has one entry, of either sign."""
    weight: float
    misfit: float
    """The mean squared residual over the noise's variance: near 1 for a full fit."""

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(np.count_nonzero(self.grouping, axis=1).tolist())

    @property
    def blocks(self) -> Real:
        """Each transmitter's own slice, (transmitters, bins, bins)."""
        return self.factors * self.grouping[:, None] @ self.factors.T


def decompose_slices(
    slices: ArrayLike,
    count: int | None = None,
    ranks: int | Sequence[int] | None = None,
    weight: float | None = None,
    noise: ArrayLike | None = None,
) -> Decomposition:
    """Splits symmetric slices, (slices, bins, bins), into transmitters that are on or off in each.

    `count` grows by default while one more block explains more than noise would. `ranks` is one
    number for all, or one per transmitter; by default it is what the L1 penalty leaves, from 1 to
    8. `weight` is that penalty in standard deviations of the noise, by default 3 sqrt(bins), just
    above the largest eigenvalue of noise. slices[i, f, v] has the standard deviation
    noise[i, f] noise[i, v]; by default this is one level per slice, from its median eigenvalue.

    A transmitter that no slice needs is left out, even if `count` asks for it.
    """
    values = _checked_slices(slices)
    groups, bins, _ = values.shape
    count = check_settings(count, ranks, weight, bins)
    weight = 3 * bins**0.5 if weight is None else float(weight)
    deviations = _estimated_noise(values) if noise is None else _checked_noise(noise, groups, bins)
    unit = float(np.median(deviations)) ** 2
    values, precision = values / unit, unit / deviations**2

    # One triangle stands for both.
    f, v = np.triu_indices(bins)
    search = StateSearch(values[:, f, v], precision[:, f] * precision[:, v] * np.where(f < v, 2, 1))
    fits = []
    for candidate in _finalists(search, count, bins):
        activity = candidate.activity[:, candidate.activity.any(axis=0)]
        blocks = np.zeros((activity.shape[1], bins, bins))
        blocks[:, f, v] = blocks[:, v, f] = search.blocks(activity)
        _untangle(activity, blocks, precision, weight)
        fit = _from_eigenvectors(values, precision, activity, blocks, ranks, weight)
        _refine(fit, search, weight, keep_ranks=ranks is not None)
        fits.append(fit)

    # Activities that fit alike are told apart by rank: a sum of two transmitters has more.
    best = min(fits, key=lambda fit: fit.misfit() + weight**2 * np.count_nonzero(fit.grouping))
    return _tidied(best, unit, weight)


def check_settings(
    count: int | None, ranks: int | Sequence[int] | None, weight: float | None, bins: int
) -> int | None:
    """Returns the count that the settings fix, if they do."""
    if count is not None and not (isinstance(count, int | np.integer) and 0 <= count <= MAX_COUNT):
        raise ValueError(f"count={count!r}: must be a whole number from 0 to {MAX_COUNT}, or None")
    if weight is not None and not (isinstance(weight, Number) and 0 <= weight < np.inf):
        raise ValueError(f"weight={weight!r}: must be a finite number from 0 up, or None")
    if ranks is None:
        return count
    each = np.asarray(ranks)
    whole = each.dtype.kind in "iu" and each.ndim <= 1 and 1 <= each.size <= MAX_COUNT
    if not whole or each.min() < 1 or each.max() > bins:
        raise ValueError(
            f"ranks={ranks!r}: must be a whole number from 1 to {bins}, up to {MAX_COUNT} such"
            " numbers, or None"
        )
    if each.ndim and count not in (None, len(each)):
        raise ValueError(f"ranks={ranks!r}: must have one rank for each of count={count}")
    return len(each) if each.ndim else count


def _checked_slices(slices: ArrayLike) -> Real:
    values = np.asarray(slices)
    if values.ndim != 3 or values.shape[1] != values.shape[2] or not values.size:
        raise ValueError(f"slices has shape {values.shape}: must be (slices, bins, bins)")
    if values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        raise ValueError(f"slices={values!r:.60}: must be real and finite")
    values = values.astype(float)
    return (values + values.transpose(0, 2, 1)) / 2


def _checked_noise(noise: ArrayLike, groups: int, bins: int) -> Real:
    values = np.asarray(noise, float)
    if values.shape != (groups, bins) or not (np.isfinite(values) & (values > 0)).all():
        raise ValueError(f"noise={noise!r:.60}: must be positive, of shape {(groups, bins)}")
    return values


def _estimated_noise(slices: Real) -> Real:
    """By the semicircle law, noise has a median |eigenvalue| of 0.81 sqrt(bins) deviations."""
    bins = slices.shape[1]
    levels = np.median(np.abs(np.linalg.eigvalsh(slices)), axis=1) / (0.81 * bins**0.5)
    least = 1e-5 * np.abs(slices).max() or 1.0
    return np.outer(np.sqrt(np.maximum(levels, least)), np.ones(bins))


def _finalists(search: StateSearch, count: int | None, bins: int) -> list[Candidate]:
    """The best activity, and those that fit about as well."""
    beam = search.silence()
    for _ in range(MAX_COUNT if count is None else count):
        grown = search.grow(beam)
        # A free block takes up the noise of one slice, which is about bins^2.
        if count is None and beam[0].misfit - grown[0].misfit < 2.5 * bins**2:
            break
        beam = grown
    return [each for each in beam if each.misfit <= beam[0].misfit + bins**2]


def _untangle(activity: Mask, blocks: Real, precision: Real, weight: float) -> None:
    """Among activities that fit exactly alike, moves to one whose blocks have lower ranks.

    Wherever one transmitter is on, another that is always on, or always off, can be flipped.
    """
    whitening = (activity.T @ precision**2) ** 0.25

    def rank(block: Real, owner: int) -> float:
        strengths = np.linalg.eigvalsh(block * np.outer(whitening[owner], whitening[owner]))
        return int(np.count_nonzero(np.abs(strengths) > 1.5 * weight))

    for _, (one, other) in product(range(2), permutations(range(len(blocks)), 2)):
        beside = activity[activity[:, one], other]
        if beside.all() or not beside.any():
            changed = blocks[one] + (1 if beside.all() else -1) * blocks[other]
            if 0 < rank(changed, one) < rank(blocks[one], one):
                blocks[one] = changed
                activity[:, other] ^= activity[:, one]


def _from_eigenvectors(
    slices: Real,
    precision: Real,
    activity: Mask,
    blocks: Real,
    ranks: int | Sequence[int] | None,
    weight: float,
) -> FactorFit:
    """Starts F and W from the leading eigenvectors of each block, whitened by its noise."""
    whitening = (activity.T @ precision**2) ** 0.25
    strengths, vectors = np.linalg.eigh(blocks * whitening[:, :, None] * whitening[:, None])
    order = np.argsort(-np.abs(strengths), axis=1)
    sizes = np.abs(np.take_along_axis(strengths, order, axis=1))
    owners = np.arange(len(blocks))
    if ranks is None:
        kept = (sizes > 0.8 * weight).sum(axis=1).clip(1, MAX_CHOSEN_RANK)
    else:
        # Each rank goes to the block that it serves best.
        wanted = np.asarray(ranks) if np.ndim(ranks) else np.full(len(blocks), ranks)
        explained = np.cumsum(sizes**2, axis=1)[:, wanted - 1]
        places, owners = linear_sum_assignment(explained.T, maximize=True)
        kept = wanted[places]

    rows = np.repeat(np.arange(len(blocks)), kept)
    block = owners[rows]
    column = order[block, np.arange(len(rows)) - np.searchsorted(rows, rows)]
    factors = (vectors[block, :, column] / whitening[block]).T
    grouping = (rows == np.arange(len(blocks))[:, None]) * strengths[block, column]
    return FactorFit(slices, precision, factors, activity[:, owners].astype(float), grouping)


def _refine(fit: FactorFit, search: StateSearch, weight: float, keep_ranks: bool) -> None:
    """The penalised fit with C relaxed, then an unpenalised one of what is left with C binary."""
    if not fit.grouping.size:
        return
    allowed = fit.grouping != 0
    strongest = allowed & (np.cumsum(allowed, axis=1) == 1)
    fit.descend(weight, allowed, move_activity=True)
    if not keep_ranks:
        allowed = strongest | (fit.grouping != 0)
    fit.activity = fit.activity.round()
    f, v = np.triu_indices(len(fit.factors))
    for _ in range(3):
        fit.descend(0, allowed, move_activity=False)
        before = fit.activity
        fit.activity = search.nearest_states(fit.blocks()[:, f, v])[0].astype(float)
        if np.array_equal(before, fit.activity):
            break


def _tidied(fit: FactorFit, unit: float, weight: float) -> Decomposition:
    """Without what is unused, and with F in unit columns that point upward."""
    needed = fit.activity.any(axis=0)
    used = fit.grouping[needed].any(axis=0)
    factors = fit.factors[:, used]
    norms = np.linalg.norm(factors, axis=0) * np.where(factors.sum(axis=0) < 0, -1, 1)
    grouping = fit.grouping[needed][:, used] * norms**2 * unit
    misfit = fit.misfit() / fit.slices.size
    return Decomposition(factors / norms, fit.activity[:, needed] > 0, grouping, weight, misfit)
