# SPDX-License-Identifier: GPL-3.0-or-later
"""What a sensor says of one window, and its bytes on the wire."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._checks import as_number, as_whole
from .._native import native

MAX_LAGS, _MAX_NAME, MAX_BYTES, MAX_HZ, _MAX_RATE, MAX_TIME = (
    native.report_limits[key] for key in ("lags", "name", "bytes", "hz", "rate", "seconds")
)


def check_name(name: str) -> str:
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name.encode()) <= _MAX_NAME):
        raise ValueError(f"name={name!r}: must be printable text of 1 to {_MAX_NAME} bytes")
    return name


def check_geometry(sample_rate: Any, window: Any, lags: Any) -> tuple[float, int, int]:
    window = as_whole("window", window, 256, 2**24)
    lags = as_whole("lags", lags, 2, min(MAX_LAGS, window // 16))
    return as_number("sample_rate", sample_rate, 1, _MAX_RATE), window, lags


def check_tuning(value: Any) -> float | None:
    return None if value is None else as_number("center_frequency", value, -MAX_HZ, MAX_HZ)


class Report(NamedTuple):
    """One sensor's view of one window."""

    name: str
    time: float
    """Of the window's first sample, in seconds."""
    sample_rate: float
    center_frequency: float | None
    window: int
    valid: bool
    p_value: float
    snapshots: float
    """One over the variance of each correlation in noise; 0 if there is no covariance."""
    correlation: NDArray[np.complex64]
    """Lags 1 and up of the whitened covariance, which is Toeplitz with a unit diagonal."""

    @property
    def lags(self) -> int:
        return len(self.correlation) + 1

    def to_bytes(self) -> bytes:
        return native.write_report(*self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Report:
        """Raises ValueError for anything but a whole report with possible values."""
        fields = native.read_report(bytes(data))
        return cls._make((_name_in(fields[0]), *fields[1:]))


@functools.lru_cache(1024)
def _name_in(letters: bytes) -> str:
    return check_name(letters.decode())
