# SPDX-License-Identifier: GPL-3.0-or-later
"""Where in the band the transmissions are."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import as_rows, make_settings, native
from .event_stream import EventStream, as_events
from .results import Event, Line


@dataclass(frozen=True)
class ChannelDetections:
    """Arrays are (windows, subbands), but for `valid`. Events and lines are those of `sense`."""

    detected: NDArray[np.bool_]
    valid: NDArray[np.bool_]
    snr_db: NDArray[np.float32]
    power: NDArray[np.float32]
    events: list[Event]
    lines: list[Line] = field(default_factory=list)

    @property
    def occupancy(self) -> NDArray[np.float64]:
        """The share of valid windows in which each subband is occupied; NaN if there are none."""
        with np.errstate(invalid="ignore"):
            return self.detected.sum(axis=0) / self.valid.sum()


class ChannelSensor(EventStream):
    """The Channel Sensor block without a flowgraph. Takes the settings of `sense_channels`."""

    def __init__(self, subbands: int = 64, **settings: Any) -> None:
        chosen = make_settings(native.ChannelSettings, subbands=subbands, **settings)
        self._kernel = native.ChannelWatch(chosen)
        self.subbands: int = chosen.subbands
        self.window: int = self._kernel.window

    def feed(self, x: ArrayLike) -> ChannelDetections:
        """Judges the windows that these samples complete. Its events are those that ended."""
        detected, valid, snr_db, power, events = self._kernel.feed(as_rows(x))
        shape = (-1, self.subbands)
        return ChannelDetections(
            detected.view(bool).reshape(shape),
            valid.view(bool),
            snr_db.reshape(shape),
            power.reshape(shape),
            as_events(events),
            self.lines,
        )


def sense_channels(
    x: ArrayLike, subbands: int = 64, window: int | None = None, pfa: float = 0.001, **settings: Any
) -> ChannelDetections:
    """Decides for each subband of each window of complex samples whether it holds a signal.

    Subband k is centred on (k - subbands // 2) / subbands. The window is 256 x subbands unless
    given, and `pfa` is for each cell. It takes `noise`, `hold` and `fixed_gain` as `sense` does.

    >>> from gnuradio.covsense.simulation import scene
    >>> [round(event.frequency, 1) for event in sense_channels(scene(), 16).events]
    [0.2, -0.1, -0.2]
    """
    sensor = ChannelSensor(subbands, window=window, pfa=pfa, **settings)
    return sensor.conclude(sensor.feed(x))
