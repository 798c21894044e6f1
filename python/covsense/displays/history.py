# SPDX-License-Identifier: GPL-3.0-or-later
"""The recent past of a stream, in a fixed number of columns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_COLUMNS = 600


class History:
    """The last `items` items or so. A column holds the sums and the peaks of a run of items.

    `sums` and `peaks` are the widths of the fields of each kind. A peak of nothing is NaN.
    """

    def __init__(self, items: float, sums: Sequence[int], peaks: Sequence[int]) -> None:
        items = min(max(items, 2), 2**40)
        self.per_column = math.ceil(items / MOST_COLUMNS)
        self.columns = math.ceil(items / self.per_column)
        self._newest = -1  # columns are numbered from the stream's start, and kept in a ring
        self._fields: list[tuple[np.ufunc, float, NDArray[np.float32]]] = [
            (merge, blank, np.full((self.columns, width), blank, np.float32))
            for merge, blank, widths in ((np.add, 0.0, sums), (np.fmax, np.nan, peaks))
            for width in widths
        ]

    @property
    def end(self) -> int:
        """The item at which the newest column will be full."""
        return (self._newest + 1) * self.per_column

    def add(self, first: int, fields: Sequence[NDArray[Any]]) -> None:
        """Takes each field as (items, width), sums before peaks, from item number `first`."""
        newest = (first + len(fields[0]) - 1) // self.per_column
        oldest = newest - self.columns + 1
        touched = np.arange(max(first // self.per_column, oldest), newest + 1)
        starts = np.maximum(touched * self.per_column - first, 0)
        fresh = np.arange(max(self._newest + 1, oldest), newest + 1) % self.columns
        touched %= self.columns
        for (merge, blank, ring), values in zip(self._fields, fields, strict=True):
            ring[fresh] = blank
            ring[touched] = merge(ring[touched], merge.reduceat(values, starts, dtype=np.float32))
        self._newest = newest

    def read(self) -> list[NDArray[np.float32]]:
        """A copy of each field as (columns, width), oldest first."""
        return [np.roll(ring, -1 - self._newest, axis=0) for *_, ring in self._fields]
