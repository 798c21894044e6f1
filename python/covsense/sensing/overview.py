# SPDX-License-Identifier: GPL-3.0-or-later
"""As much of a stream of any length, and of what was found in it, as a picture can show."""

from __future__ import annotations

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..activity.features import slot_spectra
from .channels import ChannelDetections
from .results import Detections, Event, Line

COLUMNS = 1024
MOST_EVENTS = 2000


class Columns:
    """Rows of values that come every `step` samples, pooled into at most COLUMNS columns.

    When they no longer fit, neighbouring columns are pooled in pairs.
    """

    def __init__(self, step: int, width: int, pool: np.ufunc, empty: float) -> None:
        self._step, self._pool, self._empty = step, pool, empty
        self._table = np.full((COLUMNS, width), empty, float)
        self._rows, self._rows_each = 0, 1

    def add(self, rows: NDArray[Any]) -> None:
        if len(rows) == 0:
            return
        first, self._rows = self._rows, self._rows + len(rows)
        while self._rows > COLUMNS * self._rows_each:
            self._table[: COLUMNS // 2] = self._pool(self._table[::2], self._table[1::2])
            self._table[COLUMNS // 2 :] = self._empty
            self._rows_each *= 2
        columns = np.arange(first // self._rows_each, (self._rows - 1) // self._rows_each + 1)
        starts = np.maximum(columns * self._rows_each - first, 0)
        pooled = self._pool.reduceat(rows, starts, dtype=float)
        self._table[columns] = self._pool(self._table[columns], pooled)

    @property
    def values(self) -> NDArray[np.float64]:
        """(columns, width)"""
        return self._table[: -(-self._rows // self._rows_each)]

    @property
    def edges(self) -> NDArray[np.int64]:
        """Of the columns, in samples."""
        rows = np.arange(len(self.values) + 1) * self._rows_each
        return np.minimum(rows, self._rows) * self._step


class Overview:
    """Takes each chunk of samples with its results, one for every `hop` samples."""

    def __init__(self, hop: int, subbands: int | None = None) -> None:
        self.subbands = subbands
        self.bins = 1024 if (subbands or 0) > 128 else 256
        self.samples = 0
        self.event_count = 0
        self.lines: list[Line] = []
        # Sums: each bin's power, then the number of spectra.
        self.spectra = Columns(4 * self.bins, self.bins + 1, np.add, 0)
        # Sums: windows, valid ones, and occupied ones, in shares of the band if it has subbands.
        self.counts = Columns(hop, 3, np.add, 0)
        # The largest statistic and threshold; with subbands, the largest SNR of an occupied one and
        # of a free one.
        self.peaks = Columns(hop, 2, np.fmax, np.nan)
        self._occupied = np.zeros(subbands or 0)
        self._events: list[tuple[float, int, Event]] = []
        self._rest: NDArray[Any] = np.empty(0, np.complex64)

    @property
    def events(self) -> list[Event]:
        """The strongest, if there were over MOST_EVENTS."""
        return [event for *_, event in self._events]

    @property
    def occupancy(self) -> NDArray[np.float64]:
        """Of each subband, over valid windows."""
        return self._occupied / self.counts.values[:, 1].sum()

    def add(self, chunk: NDArray[Any], found: Detections | ChannelDetections) -> None:
        self._add_spectra(np.atleast_2d(chunk)[0])
        if isinstance(found, ChannelDetections):
            self._occupied += found.detected.sum(axis=0)
            occupied = found.detected.mean(axis=1)
            cells = (np.where(found.detected == on, found.snr_db, np.nan) for on in (True, False))
            peaks = np.column_stack([np.fmax.reduce(each, axis=1) for each in cells])
        else:
            occupied, peaks = found.detected, np.column_stack([found.statistic, found.threshold])
        self.counts.add(np.column_stack([np.ones(len(occupied)), found.valid, occupied]))
        self.peaks.add(np.where(found.valid[:, np.newaxis], peaks, np.nan))

    def add_event(self, event: Event) -> None:
        self.event_count += 1
        push = heapq.heappush if len(self._events) < MOST_EVENTS else heapq.heappushpop
        push(self._events, (event.snr_db, self.event_count, event))

    def _add_spectra(self, x: NDArray[Any]) -> None:
        self.samples += len(x)
        slot = 4 * self.bins
        if len(self._rest):
            x = np.concatenate([self._rest, x])
        whole = len(x) // slot * slot
        self._rest = x[whole:].copy()
        if whole:
            spectra = slot_spectra(x[:whole], slot, self.bins)
            sound = ~np.isnan(spectra[:, 0])
            spectra[~sound] = 0
            self.spectra.add(np.column_stack([spectra, sound]))
