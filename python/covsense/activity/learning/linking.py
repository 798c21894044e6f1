# SPDX-License-Identifier: GPL-3.0-or-later
"""Joins the components of one transmitter, which fades, hops or changes its keying."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from .fitting import Array, Fit, cosines

ALIKE = 0.9


def link(fit: Fit, apart: set[int]) -> list[list[int]]:
    """The components of each transmitter. Those in `apart` stay alone."""
    groups = [[k] for k in range(fit.count) if k not in apart]
    alike = cosines(fit.rows[1:]) > ALIKE
    while True:
        for one, other in permutations(groups, 2):
            on = fit.on[:, one].any(axis=1), fit.on[:, other].any(axis=1)
            if _belongs(*on, alike[np.ix_(one, other)].any()):
                other += one
                groups.remove(one)
                break
        else:
            return groups + [[k] for k in sorted(apart)]


def _belongs(part: Array, whole: Array, alike: bool) -> bool:
    """Whether `part` depends on `whole` as an independent transmitter would not."""
    from scipy.special import bdtrc

    edges = np.flatnonzero(np.diff(part))
    near = np.convolve(np.diff(whole), np.ones(3), "same") > 0
    shared = int(near[edges].sum())
    chance = bdtrc(shared - 1, len(edges), near.mean())
    if shared > 0.5 * len(edges) and chance < (0.05 if alike else 1e-4):
        return True
    overlap = (part & whole).sum() / max(part.sum(), 1)
    if alike and (overlap > 0.9 or overlap < 0.2 * whole.mean()):
        return True
    return bool(overlap > 0.95 and whole.mean() ** (len(edges) / 2) < 0.01)
