# SPDX-License-Identifier: GPL-3.0-or-later
"""Joins the components of one transmitter, which fades, hops or changes its keying."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from .fitting import Array, Fit, cosines

SIMILAR, ALIKE, EQUAL = 0.8, 0.9, 0.97
"""Cosines between spectra. The more alike two are, the less their timing has to show."""


def link(fit: Fit, apart: set[int]) -> list[list[int]]:
    """The components of each transmitter. Those in `apart` stay alone."""
    groups = [[k] for k in range(fit.count) if k not in apart]
    likeness = cosines(fit.rows[1:])
    while True:
        for one, other in permutations(groups, 2):
            part, whole = (fit.on[:, group].sum(axis=1) > 0 for group in (one, other))
            closest = likeness[np.ix_(one, other)].max()
            if _belongs(part, whole, closest) or (closest > SIMILAR and _blend(fit, one, other)):
                other += one
                groups.remove(one)
                break
        else:
            return groups + [[k] for k in sorted(apart)]


def _blend(fit: Fit, one: list[int], other: list[int]) -> bool:
    """Whether the two, when on together, often add up to one packet's power rather than two."""
    if not fit.free_gains:
        return False
    gains = np.array([fit.gains[fit.interior, 1:][:, group].sum(axis=1) for group in (one, other)])
    together = gains.all(axis=0)
    if together.sum() < 10:
        return False
    usual = np.array([np.median(row[row > 0]) for row in gains])
    return bool(np.median((1 / usual) @ gains[:, together]) < 1.3)


def _belongs(part: Array, whole: Array, likeness: float) -> bool:
    """Whether `part` depends on `whole` as an independent transmitter would not."""
    from scipy.special import bdtrc

    edges = np.flatnonzero(np.diff(part))
    near = np.convolve(np.diff(whole), np.ones(3), "same") > 0
    shared = int(near[edges].sum())
    chance = bdtrc(shared - 1, len(edges), near.mean())
    if shared > 0.5 * len(edges) and chance < (0.05 if likeness > ALIKE else 1e-4):
        return True

    overlap, duty, packets = (part & whole).sum() / max(part.sum(), 1), whole.mean(), len(edges) / 2
    if likeness > ALIKE:
        return bool(overlap > 0.9 or overlap < (0.5 if likeness > EQUAL else 0.2) * duty)
    takes_turns = overlap < 0.2 * duty and (1 - duty) ** (2 * packets) < 0.05
    nested = overlap > 0.95 and duty**packets < 0.01
    return bool(nested or (takes_turns and likeness > SIMILAR))
