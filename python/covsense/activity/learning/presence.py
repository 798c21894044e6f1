# SPDX-License-Identifier: GPL-3.0-or-later
"""How much of its power a group of components has in each slot, which on or off does not tell."""

from __future__ import annotations

import numpy as np

from .fitting import Array, Fit

_ROUNDS = 3
_DOUBLED = 0.2  # of the slots in which chance would put two on together


def take_turns(presence: Array) -> bool:
    """Whether these groups have the power of two in far fewer slots than independent ones would."""
    on = presence > 0.5
    duties = on.mean(axis=1)
    pairs = (duties.sum() ** 2 - (duties**2).sum()) / 2
    doubled = (presence.sum(axis=0) > 1.5) & (on.sum(axis=0) > 1)
    return bool(doubled.mean() <= _DOUBLED * pairs)


def presence_of(fit: Fit, groups: list[list[int]]) -> tuple[Array, Array]:
    """Each group's power in each slot, in units of its full power, and what is nobody's.

    Components share out each cell by expectation maximization. One may have a part of the slots
    next to those in which it is on.
    """
    floor, rows = np.maximum(fit.gains[:, :1], 1e-3) * fit.rows[0], fit.rows[1:]
    on = np.pad(fit.on, ((1, 1), (0, 0)))
    gains, sums = 1.0 * (on[:-2] | on[1:-1] | on[2:]), np.maximum(rows.sum(axis=1), 1e-30)
    for _ in range(_ROUNDS):
        gains *= fit.measured / (floor + gains @ rows) @ rows.T / sums
    powers = gains * sums
    own = np.array([powers[:, group].sum(axis=1) for group in groups])
    while_on = (each[fit.any_on(group)] for each, group in zip(own, groups, strict=True))
    full = np.array([np.quantile(each, 0.75) if each.any() else np.inf for each in while_on])
    unclaimed = fit.measured.sum(axis=1) - floor.sum(axis=1) - powers.sum(axis=1)
    return own / full[:, None], np.maximum(unclaimed, 0) / np.median(full)
