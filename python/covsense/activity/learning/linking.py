# SPDX-License-Identifier: GPL-3.0-or-later
"""Joins the components of one transmitter, which fades, hops or changes its keying."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from .fitting import NESTED, Array, Fit, cosines
from .presence import presence_of, take_turns

SIMILAR, ALIKE, EQUAL = 0.8, 0.9, 0.97
"""Cosines between spectra. The more alike two are, the less their timing has to show."""
_DEPENDENT_ODDS = 6  # three standard deviations of their ratio, over 48 independent slots


def link(fit: Fit, apart: set[int], noise: set[int]) -> list[list[int]]:
    """The components of each transmitter. Those in `apart` stay alone, and `noise` is left out.

    A correction joins the transmitter that it corrects. One that serves several is left out.
    """
    candidates = [k for k in range(fit.count) if k not in apart | noise]
    corrections = [k for k in candidates if _is_correction(fit, k)]
    groups = _join(fit, [[k] for k in candidates if k not in corrections])
    for k in corrections:
        for group in groups:
            if _overlap(fit.on[:, k], fit.any_on(group)) > NESTED:
                group.append(k)
                break
    return groups + [[k] for k in sorted(apart)]


def _is_correction(fit: Fit, k: int) -> bool:
    """Whether a component is on only under much stronger ones, and switches when they do."""
    powers = fit.rows[1:].sum(axis=1)
    part, stronger = fit.on[:, k], fit.on[:, powers > 2 * powers[k]]
    if _overlap(part, _any(stronger)) <= NESTED:
        return False
    return _chance_of_edges(part, _any(np.diff(stronger, axis=0)), 0.8) < 0.01


def _join(fit: Fit, groups: list[list[int]]) -> list[list[int]]:
    likeness = cosines(fit.rows[1:])
    while True:
        for one, other in permutations(groups, 2):
            if _belongs(fit, one, other, likeness[np.ix_(one, other)].max()):
                other += one
                groups.remove(one)
                break
        else:
            return groups


def _belongs(fit: Fit, one: list[int], other: list[int], likeness: float) -> bool:
    """Whether `one` depends on `other` as an independent transmitter would not."""
    part, whole = (fit.any_on(group) for group in (one, other))
    shared_edges = _chance_of_edges(part, np.diff(whole), 0.5)
    # Radios on a common slot grid share their edges too, but each is on regardless of the other.
    if (likeness > ALIKE and shared_edges < 0.05) or (shared_edges < 1e-4 and _depend(part, whole)):
        return True

    overlap, duty, packets = _overlap(part, whole), whole.mean(), np.diff(part).sum() / 2
    if likeness > ALIKE and (overlap > 0.9 or overlap < (0.5 if likeness > EQUAL else 0.2) * duty):
        return True
    if overlap > NESTED and duty**packets < 0.01:
        return True
    # As a channel fades, an old and a new spectrum may be on together, and share one's power.
    telling = likeness > ALIKE or (likeness > SIMILAR and (1 - duty) ** (2 * packets) < 0.05)
    return bool(telling and take_turns(presence_of(fit, [one, other])[0]))


def _depend(one: Array, other: Array) -> bool:
    """Whether the odds that one is on change much with the other's state."""
    neither, first, second, both = np.bincount(one + 2 * other, minlength=4) + 0.5
    return bool(abs(np.log(neither * both / (first * second))) > np.log(_DEPENDENT_ODDS))


def _any(flags: Array) -> Array:
    return flags.sum(axis=1) > 0


def _overlap(part: Array, whole: Array) -> float:
    return float((part & whole).sum() / max(part.sum(), 1))


def _chance_of_edges(part: Array, switches: Array, least_share: float) -> float:
    """That so many of the part's edges are within a slot of the switches. 1 if too few are."""
    from scipy.special import bdtrc

    near = np.convolve(switches, np.ones(3), "same") > 0
    hits = near[np.diff(part)]
    if hits.sum() <= least_share * len(hits):
        return 1.0
    return float(bdtrc(hits.sum() - 1, len(hits), near.mean()))
