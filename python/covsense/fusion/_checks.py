# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks of the settings that reporters and centers share."""

from __future__ import annotations

from typing import Any

from .._checks import as_number, as_whole

MAX_LAGS = 256
MAX_HZ = 1e15


def geometry(sample_rate: Any, window: Any, lags: Any) -> tuple[float, int, int]:
    window = as_whole("window", window, 256, 2**24)
    lags = as_whole("lags", lags, 2, min(MAX_LAGS, window // 16))
    return as_number("sample_rate", sample_rate, 1, 1e12), window, lags


def tuning(value: Any) -> float | None:
    return None if value is None else as_number("center_frequency", value, -MAX_HZ, MAX_HZ)
