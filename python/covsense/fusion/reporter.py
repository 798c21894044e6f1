# SPDX-License-Identifier: GPL-3.0-or-later
"""From one receiver's samples to reports."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import as_number
from .._native import as_rows
from ..sensing.profile import NoiseProfile
from ..sensing.sensor import Sensor
from . import _checks
from ._checks import MAX_HZ
from .report import MAX_TIME, Report, check_name
from .whitener import Whitener

_BATCH = 2**16  # samples whitened at once, which stay in the cache


class Reporter:
    """The Sensor Reporter block without a flowgraph, for one channel of complex samples.

    Windows start at whole multiples of their duration, so those of sensors that agree on the time
    coincide. The first sample is at time 0 until `set_time` says otherwise. `noise` and `settle`
    are those of `Sensor`; `lags` is the size of the covariance that is sent.
    """

    def __init__(
        self,
        name: str,
        sample_rate: float,
        window: int = 1024,
        lags: int = 16,
        noise: str | float | NoiseProfile = "learn",
        center_frequency: float | None = None,
        settle: float = 0.05,
    ) -> None:
        self.name = check_name(name)
        self.sample_rate, self.window, self.lags = _checks.geometry(sample_rate, window, lags)
        self.center_frequency = _checks.tuning(center_frequency)
        self._sensor = Sensor(
            window=self.window,
            noise=noise,
            sample_rate=self.sample_rate,
            center_frequency=self.center_frequency,
            settle=settle,
        )
        self._whitener = Whitener(self.window, self.lags, noise)
        self._pieces: list[NDArray[Any]] = []
        self._slot = 0  # the window being filled
        self._filled = 0  # its samples so far; negative until it starts

    @property
    def time(self) -> float:
        """Of the next sample, in seconds."""
        return (self._slot * self.window + self._filled) / self.sample_rate

    def set_time(self, seconds: float) -> None:
        """The next sample was taken at this time. A jump drops the window in progress."""
        seconds = as_number("seconds", seconds, -MAX_TIME, MAX_TIME)
        if abs(seconds - self.time) <= 1 / self.sample_rate + 4 * math.ulp(seconds):
            return
        self._resume_at(round(seconds * self.sample_rate))

    def retune(self, frequency: float) -> None:
        """The next sample is tuned to this many Hz."""
        frequency = as_number("frequency", frequency, -MAX_HZ, MAX_HZ)
        if frequency != self.center_frequency:
            self._sensor.retune(frequency)
            if self.center_frequency is not None:
                self.reset()
            self.center_frequency = frequency

    def reset(self) -> None:
        """Drops the window in progress, and learns the noise anew after the settling time."""
        self._resume_at(self._slot * self.window + self._filled)
        self._sensor.reset()
        self._whitener.forget()

    def feed(self, x: ArrayLike) -> list[Report]:
        """A report for each window that these samples complete."""
        rows = as_rows(x)
        if len(rows) != 1 or rows.dtype.kind != "c":
            raise ValueError(f"x is {rows.dtype} {rows.shape}: must be one complex channel")
        self._pieces.append(rows[0, max(0, -self._filled) :].copy())
        self._filled += rows.shape[1]
        if self._filled < self.window:
            return []
        samples = np.concatenate(self._pieces)
        count, self._filled = divmod(self._filled, self.window)
        whole = samples[: count * self.window]
        self._pieces = [samples[len(whole) :].copy()]
        windows, step = whole.reshape(count, -1), max(1, _BATCH // self.window)
        return [r for at in range(0, count, step) for r in self._report(windows[at : at + step])]

    def _resume_at(self, sample: int) -> None:
        self._slot = -(-sample // self.window)
        self._filled, self._pieces = sample - self._slot * self.window, []

    def _report(self, windows: NDArray[Any]) -> list[Report]:
        found = self._sensor.feed(windows.ravel())
        p_values = np.where(found.valid, found.p_value, 1)
        correlations = np.zeros((len(windows), self.lags - 1), np.complex64)
        snapshots = np.zeros(len(windows))
        # A standing signal has no quiet window to be whitened by. Its p-value speaks for it.
        usable = found.valid & ~found.standing
        if usable.any():
            whitened = self._whitener.whiten(windows[usable], p_values[usable])
            correlations[usable], snapshots[usable] = whitened
        first, self._slot = self._slot, self._slot + len(windows)
        stream = self.sample_rate, self.center_frequency, self.window
        columns: list[Any] = [found.valid.tolist(), p_values.tolist(), snapshots.tolist()]
        return [
            Report(self.name, slot * self.window / self.sample_rate, *stream, *row)
            for slot, row in enumerate(zip(*columns, correlations, strict=True), first)
        ]
