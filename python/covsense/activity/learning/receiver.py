# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells what the receiver makes itself from transmitters, by the sensor's model of it."""

from __future__ import annotations

import numpy as np

from ...sensing.sensor import Sensor
from .fitting import NESTED, Array, Fit, cosines

_LIKE_THE_FLOOR = 0.6  # cosine between spectra
_STRONGER = 2  # ratio of powers
_ALL_OF_THE_QUIET = 0.9


def receivers_own(fit: Fit, slots: Array) -> set[int]:
    """The components that are the floor, as an AGC moves it, or the ghosts of a stronger one.

    The sensor makes no event of either. Nor does it of a very weak transmitter, which is neither
    like the floor nor tied to another.
    """
    suspects = [k for k in range(fit.count) if _is_suspect(fit, k)]
    if not suspects:
        return set()
    transmitted = _in_events(slots, fit.rows.shape[1])
    return {k for k in suspects if _share_within(transmitted, fit, k) < 0.5}


def _is_suspect(fit: Fit, k: int) -> bool:
    """It is like the floor, or on only while something stronger is, or whenever nothing is."""
    powers, on = fit.rows[1:].sum(axis=1), fit.on[fit.interior]
    own, stronger = on[:, k], on[:, powers > _STRONGER * powers[k]].sum(axis=1) > 0
    return bool(
        cosines(fit.rows)[0, 1 + k] > _LIKE_THE_FLOOR
        or (own & stronger).sum() > NESTED * own.sum()
        or (stronger.any() and (own & ~stronger).sum() > _ALL_OF_THE_QUIET * (~stronger).sum())
    )


def _in_events(slots: Array, bins: int) -> Array:
    """Which cells of the (slots, bins) spectra an event reaches."""
    sensor, slot = Sensor(), slots.shape[1]
    reached = np.zeros((len(slots), bins), bool)
    frequencies = np.arange(bins) / bins
    for event in sensor.find_events(slots.ravel()) + sensor.finish():
        distance = np.abs((frequencies - event.frequency) % 1 - 0.5)
        during = slice(event.start // slot, -(-event.stop // slot))
        if not event.gain_step:
            reached[during] |= distance < event.bandwidth / 2 + 1.5 / bins
    return reached


def _share_within(cells: Array, fit: Fit, k: int) -> float:
    """Of a component's energy."""
    energy = np.outer(fit.gains[:, 1 + k], fit.rows[1 + k])
    return float(energy[cells].sum() / max(energy.sum(), 1e-30))
