# SPDX-License-Identifier: GPL-3.0-or-later
"""Components for the sensor's events that no fitted one explains.

Fitting learns from slots that are like their neighbours, so it passes over pulses, fast hoppers and
sweeps. With free gains it takes noise over the whole band for the floor.
"""

from __future__ import annotations

from itertools import chain

import numpy as np

from ..senders import Sender
from ..signatures import MAX_COMPONENTS
from .fitting import Array, Fit, cosines, track
from .linking import ALIKE
from .receiver import bins_of, cells_of, share_within, slots_of

_PLAIN = 6  # standard deviations of a slot's noise, in the event's bins
_EXPLAINED = 0.1  # of the excess, by the transmitters that are on
_WHOLE_BAND = 0.7  # an event's box stops where the receiver's filter rolls off
_FEW = 0.1  # of an event's plain slots


def add_missed(
    fit: Fit, groups: list[list[int]], senders: list[Sender], standing: Array, slot: int
) -> tuple[Fit, list[list[int]], bool]:
    """The fit and its transmitters' components with those added, and whether room ran out."""
    heard = _heard(fit, groups) + standing
    for sender in senders:
        cells = _unheard_cells(sender, fit, heard, slot)
        on = cells.any(axis=1)
        if not on.any():
            continue
        if fit.count == MAX_COMPONENTS:
            return fit, groups, True
        rows = np.vstack([fit.rows, _component((fit.measured - fit.rows[0])[on] * cells[on])])
        larger = track(fit.measured, rows, fit.free_gains, owners=[-1] * fit.count + [0])
        if larger.on[on, -1].mean() > 0.5:
            groups = _with_newest(larger, groups, cells_of(sender.events, fit, slot))
            fit, heard = larger, np.maximum(heard, _heard(larger, groups))
    return fit, groups, False


def _heard(fit: Fit, groups: list[list[int]]) -> Array:
    """The transmitters' power in each cell, and a slot each way, which packets' ends reach."""
    owned = [1 + k for group in groups for k in group]
    gains = np.pad(fit.gains[:, owned], ((1, 1), (0, 0)))
    return np.maximum.reduce([gains[:-2], gains[1:-1], gains[2:]]) @ fit.rows[owned]


def _unheard_cells(sender: Sender, fit: Fit, heard: Array, slot: int) -> Array:
    """Those that plainly hold an event while nobody is on in its band, unless they are few."""
    cells = np.zeros(heard.shape, bool)
    for event in sender.events:
        slots, bins = slots_of(event, slot), bins_of(event, heard.shape[1])
        fills_band = bins.mean() > _WHOLE_BAND
        if fills_band and fit.free_gains and not _is_switched(fit.measured, slots):
            continue  # the floor's own drift
        level, explained = (
            (each[slots, bins] / fit.rows[0, bins]).mean(axis=1) for each in (fit.measured, heard)
        )
        plain = level - 1 > _PLAIN / np.sqrt(slot * bins.mean() / 2)
        unheard = plain & (explained < _EXPLAINED * (level - 1))
        if unheard.sum() > _FEW * plain.sum():
            cells[slots] |= np.outer(unheard, bins | fills_band)
    return cells


def _is_switched(measured: Array, slots: slice) -> bool:
    """Whether the bins' geometric mean doubles or halves about either end."""
    ends = (measured[max(end - 2, 0) : end + 2] for end in (slots.start, slots.stop))
    return any(np.ptp(np.log2(each).mean(axis=1)) > 1 for each in ends)


def _component(excess: Array) -> Array:
    """The slots' mean shape at the level of the weaker ones, since a slot must have half of it."""
    spectra = np.maximum(excess, 0)
    powers = spectra.sum(axis=1)
    return spectra.mean(axis=0) * np.quantile(powers, 0.25) / powers.mean()


def _with_newest(fit: Fit, groups: list[list[int]], boxes: Array) -> list[list[int]]:
    """The newest component joins the transmitters that have its shape, or lie in its boxes."""
    likeness = cosines(fit.rows[1:])[-1]
    same = [g for g in groups if likeness[g].max() > ALIKE or share_within(boxes, fit, g) > 0.5]
    return [g for g in groups if g not in same] + [[*chain(*same), fit.count - 1]]
