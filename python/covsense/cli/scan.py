# SPDX-License-Identifier: GPL-3.0-or-later
"""Running a sensor over a recording."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .. import Event, Sensor
from ..recordings import Recording


@dataclass
class Tally:
    """Counts of windows and events."""

    windows: int = 0
    valid: int = 0
    occupied: int = 0
    events: int = 0
    complaint: str = ""  # the first reason that the sensor gave for not judging windows

    @property
    def occupancy(self) -> float:
        return self.occupied / self.valid


def scan(
    recording: Recording, sensor: Sensor, tally: Tally, advance: Callable[[int], object]
) -> Iterator[Event]:
    """Yield each event as it ends, keeping `tally` up to date and calling `advance(samples)`."""
    tuning = recording.center_frequency
    for segment in recording.segments:
        if segment.after_gap:
            sensor.mark_gap()
        if segment.center_frequency is not None and segment.center_frequency != tuning:
            tuning = segment.center_frequency
            sensor.retune(tuning)
        if segment.time is not None:
            sensor.set_time(segment.time)
        for chunk in recording.chunks(start=segment.start, stop=segment.stop):
            found = sensor.feed(chunk)
            tally.windows += len(found.valid)
            tally.valid += int(np.count_nonzero(found.valid))
            tally.occupied += int(np.count_nonzero(found.detected))
            tally.events += len(found.events)
            tally.complaint = tally.complaint or sensor.complaint
            advance(chunk.shape[-1])
            yield from found.events
    last = sensor.finish()
    tally.events += len(last)
    yield from last
