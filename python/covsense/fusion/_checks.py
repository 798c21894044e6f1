# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks of the settings that reporters and centers share."""

from __future__ import annotations

from numbers import Real
from typing import Any

MAX_LAGS = 256
MAX_HZ = 1e15


def number(name: str, value: Any, low: float, high: float) -> float:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise ValueError(f"{name}={value!r}: must be a number from {low:g} to {high:g}")
    return float(value)


def whole(name: str, value: Any, low: int, high: int) -> int:
    if not (isinstance(value, Real) and low <= float(value) <= high and float(value) % 1 == 0):
        raise ValueError(f"{name}={value!r}: must be a whole number from {low} to {high}")
    return int(float(value))


def choice(name: str, value: Any, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise ValueError(f"{name}={value!r}: must be one of {', '.join(allowed)}")
    return value


def geometry(sample_rate: Any, window: Any, lags: Any) -> tuple[float, int, int]:
    window = whole("window", window, 256, 2**24)
    lags = whole("lags", lags, 2, min(MAX_LAGS, window // 16))
    return number("sample_rate", sample_rate, 1, 1e12), window, lags


def tuning(value: Any) -> float | None:
    return None if value is None else number("center_frequency", value, -MAX_HZ, MAX_HZ)
