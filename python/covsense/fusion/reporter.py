# SPDX-License-Identifier: GPL-3.0-or-later
"""From one receiver's samples to reports."""

from __future__ import annotations

from numpy.typing import ArrayLike

from .._checks import as_number
from .._native import DEFAULTS, as_rows, make_settings, native
from ..sensing.profile import NoiseProfile
from .report import MAX_HZ, MAX_TIME, Report, check_geometry, check_name, check_tuning


class Reporter:
    """The Sensor Reporter block without a flowgraph, for one channel of complex samples.

    Windows start at whole multiples of their duration, so those of sensors that agree on the time
    coincide. The first sample is at time 0 until `set_time` says otherwise. `noise`, `settle` and
    `fixed_gain` are those of `Sensor`; `lags` is the size of the covariance that is sent.
    """

    def __init__(
        self,
        name: str,
        sample_rate: float,
        window: int = DEFAULTS.window,
        lags: int = 16,
        noise: str | float | NoiseProfile = "learn",
        center_frequency: float | None = None,
        settle: float | None = None,
        fixed_gain: bool = False,
    ) -> None:
        self.name = check_name(name)
        self.sample_rate, self.window, self.lags = check_geometry(sample_rate, window, lags)
        self.center_frequency = check_tuning(center_frequency)
        settings = make_settings(
            native.SensingSettings,
            window=self.window,
            noise=noise,
            sample_rate=self.sample_rate,
            center_frequency=self.center_frequency,
            settle=settle,
            fixed_gain=fixed_gain,
        )
        self._sensor = native.Sensor(settings, self.lags)
        self._slot = 0  # of the next report, in windows since time 0
        self._sample = 0  # the next one, likewise

    @property
    def time(self) -> float:
        """Of the next sample, in seconds."""
        return self._sample / self.sample_rate

    def set_time(self, seconds: float) -> None:
        """The next sample was taken at this time. A jump drops the window in progress."""
        seconds = as_number("seconds", seconds, -MAX_TIME, MAX_TIME)
        if native.Timeline.is_jump(self.time, seconds, self.sample_rate / 2):
            self._sample = round(seconds * self.sample_rate)
            self._align()

    def retune(self, frequency: float) -> None:
        """The next sample is tuned to this many Hz."""
        frequency = as_number("frequency", frequency, -MAX_HZ, MAX_HZ)
        if frequency != self.center_frequency:
            self._sensor.timeline.retune(self._sensor.position, frequency)
            if self.center_frequency is not None:
                self._align()
            self.center_frequency = frequency

    def reset(self) -> None:
        """Drops the window in progress, and learns the noise anew after the settling time."""
        self._sensor.timeline.reset(self._sensor.position)
        self._align()

    def feed(self, x: ArrayLike) -> list[Report]:
        """A report for each window that these samples complete."""
        return [Report.from_bytes(each) for each in self.feed_to_bytes(x)]

    def feed_to_bytes(self, x: ArrayLike, trusted: bool = True) -> list[bytes]:
        """As `to_bytes` of each of those, and faster. If not `trusted`, none is valid."""
        rows = as_rows(x)
        if len(rows) != 1 or rows.dtype.kind != "c":
            raise ValueError(f"x is {rows.dtype} {rows.shape}: must be one complex channel")
        writer = native.ReportWriter(
            self.name, self.sample_rate, self.center_frequency, self.window, self.lags
        )
        reports = writer.sense(self._sensor, rows, self._slot, trusted)
        self._slot += len(reports)
        self._sample += rows.shape[1]
        return reports

    def pause(self) -> None:
        """No samples come for now, so the second thread ends. What was learned is kept."""
        self._sensor.finish()

    def _align(self) -> None:
        self._slot = -(-self._sample // self.window)
        self._sensor.skip(self._slot * self.window - self._sample)
