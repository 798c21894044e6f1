# SPDX-License-Identifier: GPL-3.0-or-later
"""Joins the stops of a transmitter that hops or sweeps: what one loses, another gains."""

from __future__ import annotations

from itertools import chain

import numpy as np

from .fitting import Array, Fit, cosines
from .presence import presence_of

_APART = 0.3  # cosine between spectra. Radios that take turns on one channel are more alike
_MADE_UP = 0.35  # of a stop's changes in power. The rest is where packets begin and end
_CONVINCING = 2.0  # standard deviations
# Of their slots, in which the stops may have the power of two: at all, and for three in a row.
_DOUBLED, _DOUBLED_FOR_LONG = 0.1, 0.03
_SLIVER = 0.15  # of the power and of the time
_LAGS = (1, 4)  # slots that a hop takes, and a sweep from one stop to the next


def with_turns_joined(fit: Fit, groups: list[list[int]]) -> list[list[int]]:
    """The groups, with each set of them that hand their power to each other made one."""
    while len(groups) > 1 and (stops := _largest_mover(fit, groups)):
        groups = _joined(groups, stops)
    for mover in [group for group in groups if cosines(fit.rows[1:][group]).min() < _APART]:
        if mover in groups:
            groups = _joined(groups, [mover, *(g for g in groups if _is_sliver(fit, g, mover))])
    return groups


def _joined(groups: list[list[int]], some: list[list[int]]) -> list[list[int]]:
    return [*(group for group in groups if group not in some), list(chain(*some))]


def _is_sliver(fit: Fit, group: list[int], mover: list[int]) -> bool:
    """Whether it is what is left of hops that a slot's edge cuts: weak, and only among them."""
    own, sending = fit.any_on(group), fit.any_on(mover)
    weak, strong = (fit.rows[1:][each].sum(axis=1) for each in (group, mover))
    nested = np.convolve(sending, np.ones(3), "same")[own].all()
    return bool(
        nested and own.sum() < _SLIVER * sending.sum() and weak.max() < _SLIVER * np.median(strong)
    )


def _largest_mover(fit: Fit, groups: list[list[int]]) -> list[list[int]]:
    sets = np.arange(2 ** len(groups))[:, None] >> np.arange(len(groups)) & 1 > 0
    apart = cosines(np.array([fit.mean_spectrum(np.add(group, 1)) for group in groups])) < _APART
    presence, unclaimed = presence_of(fit, groups)
    totals = sets @ presence
    possible = _are_exclusive(totals) & ((sets @ apart) & sets).any(axis=1)
    sets, totals = sets[possible], totals[possible]
    totals += np.clip(1 - totals, 0, unclaimed)  # there may be more stops than components
    moving = np.any([_hand_over(sets, presence, totals, lag) for lag in _LAGS], axis=0)
    return [groups[k] for k in max(map(np.flatnonzero, sets[moving]), key=len, default=[])]


def _are_exclusive(totals: Array) -> Array:
    on, doubled = (totals > 0.5).sum(axis=1), totals > 1.5
    for_long = doubled[:, :-2] & doubled[:, 1:-1] & doubled[:, 2:]
    return (doubled.sum(axis=1) <= _DOUBLED * on) & (for_long.sum(axis=1) <= _DOUBLED_FOR_LONG * on)


def _hand_over(sets: Array, presence: Array, totals: Array, lag: int) -> Array:
    """For each set, whether the others make up for each member's changes over this lag."""
    changes, net = (each[:, lag:] - each[:, :-lag] for each in (presence, totals))
    own, shared = (changes**2).sum(axis=1), net @ changes.T
    others = (net**2).sum(axis=1, keepdims=True) - 2 * shared + own
    made_up = own - shared > _MADE_UP * np.minimum(own, others)
    # For independent radios, on a common slot grid too, this is as often negative as positive.
    handed = (sets @ changes**2 - (sets @ changes) * net) / 2
    deviation = np.sqrt(lag * (handed**2).sum(axis=1))
    return (made_up | ~sets).all(axis=1) & (handed.sum(axis=1) > _CONVINCING * deviation)
