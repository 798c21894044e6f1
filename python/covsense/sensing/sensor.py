# SPDX-License-Identifier: GPL-3.0-or-later
"""Sensing an array of samples, whole or piece by piece."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from .._native import DEFAULTS, as_rows, columns_of, layout_of, make_settings, native
from .._statistic import Statistic
from ..direction.antennas import as_antennas
from ..direction.locator import LONGEST, locate
from .event_stream import EventStream, as_events
from .history import History
from .results import Detections, Event

if TYPE_CHECKING:
    from .profile import NoiseProfile
    from .signal_model import SignalModel

METHODS: tuple[str, ...] = tuple(native.detection_methods())
_HISTORY = 2**18 + LONGEST  # samples: an event is reported within 2^17 of its end, or its hold


class Sensor(EventStream):
    """The Spectrum Sensor block without a flowgraph, for a stream that comes in pieces.

    It takes the settings of `sense`, and `real=True` for real samples. The results do not
    depend on how the stream is cut. Use it from one thread at a time.
    """

    def __init__(self, channels: int = 1, antennas: Any = None, **settings: Any) -> None:
        chosen = make_settings(native.SensingSettings, channels=channels, **settings)
        self._antennas = None if antennas is None else as_antennas(antennas)
        if self._antennas and (len(self._antennas) != channels or chosen.real):
            raise ValueError(
                f"there are {len(self._antennas)} antennas: x must have as many complex channels"
            )
        if self._antennas and not (chosen.sample_rate and (chosen.center_frequency or 0) > 0):
            raise ValueError("bearings need sample_rate and center_frequency, for the wavelength")
        self._kernel = native.Sensor(chosen, 0)
        self._history = History(_HISTORY) if channels > 1 and not chosen.real else None

    def feed(self, x: ArrayLike) -> Detections:
        """Judges the windows that these samples complete. Its events are those that ended."""
        windows, events = self._kernel.feed(rows := as_rows(x))
        return Detections(**columns_of(windows), events=self._taken(rows, events), lines=self.lines)

    def find_events(self, x: ArrayLike) -> list[Event]:
        """As `feed(x).events`, and faster, since it judges no window. Use one or the other."""
        rows = as_rows(x)
        return self._taken(rows, self._kernel.find_events(rows))

    @property
    def open_events(self) -> list[Event]:
        """Those that have started and not stopped, as far as they are known."""
        return self._located(as_events(self._kernel.open_events))

    def finish(self) -> list[Event]:
        return self._located(super().finish())

    def _taken(self, rows: Any, events: list[Any]) -> list[Event]:
        with self._history.taking(rows) if self._history else nullcontext():
            return self._located(as_events(events))

    def _located(self, events: list[Event]) -> list[Event]:
        if (held := self._history) is None:
            return events
        rate = self._kernel.timeline.sample_rate
        return [locate(event, held.read, held.start, rate, self._antennas) for event in events]

    def set_pfa(self, pfa: float) -> None:
        self._kernel.set_pfa(pfa)


def sense(
    x: ArrayLike,
    window: int = DEFAULTS.window,
    lags: int | None = None,
    method: str | Statistic = "auto",
    pfa: float = DEFAULTS.pfa,
    noise: str | float | NoiseProfile = "learn",
    signal: ArrayLike | SignalModel | None = None,
    **settings: Any,
) -> Detections:
    """Decides for each window whether it holds a signal, and lists the transmissions.

    `x` is (samples,) or (channels, samples), complex or real. `pfa` is the probability that a
    window of noise is called occupied. `noise` is "learn" (from the samples, causally), "white"
    (level unknown), the power of white noise, or a NoiseProfile. With `sample_rate` and
    `center_frequency`, events are in Hz. On an array each event counts its `sources`, and has
    `bearings` if `antennas` gives their positions. `method` is one of METHODS, or a function from
    (n, d, d) whitened covariances to n values. docs/reference.md lists every setting.

    >>> import numpy as np
    >>> x = np.random.default_rng(0).standard_normal(2 * 65536).view(complex)
    >>> x[20480:30720] += np.exp(2j * np.pi * 0.25 * np.arange(10240))
    >>> [(round(e.start, -2), round(e.stop, -2), round(e.frequency, 2)) for e in sense(x).events]
    [(20500, 30700, 0.25)]
    """
    rows = as_rows(x)
    settings.update(window=window, lags=lags, method=method, pfa=pfa, noise=noise, signal=signal)
    sensor = Sensor(**layout_of(rows), **settings)
    return sensor.conclude(sensor.feed(rows))
