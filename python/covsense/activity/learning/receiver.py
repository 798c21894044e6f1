# SPDX-License-Identifier: GPL-3.0-or-later
"""By the sensor's model of the receiver: which components are noise, and which floor is not."""

from __future__ import annotations

import numpy as np

from ...sensing.results import Event
from ...sensing.sensor import Sensor
from .fitting import NESTED, Array, Fit, cosines

_LIKE_THE_FLOOR = 0.6  # cosine between spectra
_STRONGER = 2  # ratio of powers
_ALL_OF_THE_QUIET = 0.9
_MOST_OF_THE_TIME = 0.8


def events_in(slots: Array) -> list[Event]:
    sensor = Sensor()
    events = sensor.find_events(slots.ravel()) + sensor.finish()
    return [each for each in events if not each.gain_step]


def standing_in(floor: Array, events: list[Event], samples: int) -> list[Array]:
    """The spectrum of each event that lasts so long that the quietest slots hold it too."""
    found, left = [], floor
    for event in events:
        power, snr = 10 ** (event.level_dbfs / 10), 10 ** (event.band_snr_db / 10)
        own = _bins_of(event, len(floor)) * np.maximum(left - power / event.bandwidth / snr, 0)
        if event.stop - event.start > _MOST_OF_THE_TIME * samples and own.mean() > power / 4:
            found.append(own)
            left = left - own
    return found


def receivers_own(fit: Fit, events: list[Event], slot: int) -> set[int]:
    """The components that are the floor, as an AGC moves it, or the ghosts of a stronger one.

    The sensor makes no event of either. Nor does it of a very weak transmitter, which is neither
    like the floor nor tied to another.
    """
    reached = np.zeros(fit.measured.shape, bool)
    for event in events:
        reached[event.start // slot : -(-event.stop // slot)] |= _bins_of(event, fit.rows.shape[1])
    return {
        k for k in range(fit.count) if _is_suspect(fit, k) and _share_within(reached, fit, k) < 0.5
    }


def _is_suspect(fit: Fit, k: int) -> bool:
    """It is like the floor, or on only while something stronger is, or whenever nothing is."""
    powers, on = fit.rows[1:].sum(axis=1), fit.on[fit.interior]
    own, stronger = on[:, k], on[:, powers > _STRONGER * powers[k]].sum(axis=1) > 0
    return bool(
        cosines(fit.rows)[0, 1 + k] > _LIKE_THE_FLOOR
        or (own & stronger).sum() > NESTED * own.sum()
        or (stronger.any() and (own & ~stronger).sum() > _ALL_OF_THE_QUIET * (~stronger).sum())
    )


def _bins_of(event: Event, bins: int) -> Array:
    distance = np.abs((np.arange(bins) / bins - event.frequency) % 1 - 0.5)
    return distance < event.bandwidth / 2 + 1.5 / bins


def _share_within(cells: Array, fit: Fit, k: int) -> float:
    """Of a component's energy."""
    energy = np.outer(fit.gains[:, 1 + k], fit.rows[1 + k])
    return float(energy[cells].sum() / max(energy.sum(), 1e-30))
