# SPDX-License-Identifier: GPL-3.0-or-later
"""The compiled module, and what has to be done to arguments on their way into it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._statistic import for_kernel, name_of

try:
    from . import covsense_python as native  # type: ignore[attr-defined]
except ImportError as error:
    if "unknown base type" in str(error):
        raise ImportError(
            "gr-covsense was built with another pybind11 or compiler than GNU Radio. Rebuild it"
            " with the pybind11 version that `gnuradio-config-info --pybind` prints."
        ) from error
    raise

__all__ = [
    "CHANNEL_DEFAULTS",
    "COUNTING_DEFAULTS",
    "DEFAULTS",
    "as_rows",
    "columns_of",
    "layout_of",
    "make_settings",
    "native",
]

MAX_CHANNELS = 64
# The C++ structs state each default, and signatures read them here.
DEFAULTS = native.SensingSettings()
COUNTING_DEFAULTS, CHANNEL_DEFAULTS = native.CountingSettings(), native.ChannelSettings()


def as_rows(x: ArrayLike) -> NDArray[Any]:
    """Samples as (channels, samples) in single precision, copied only if they have to be."""
    rows = np.asarray(x)
    if rows.dtype.kind not in "iufc":
        raise TypeError(f"x has dtype {rows.dtype}: samples must be real or complex numbers")
    if rows.ndim not in (1, 2) or (rows.ndim == 2 and not 1 <= len(rows) <= MAX_CHANNELS):
        raise ValueError(
            f"x has shape {rows.shape}: must be (samples,) or (channels, samples) with 1 to"
            f" {MAX_CHANNELS} channels; transpose it if samples come first"
        )
    rows = rows if rows.ndim == 2 else rows[np.newaxis]
    dtype = np.complex64 if rows.dtype.kind == "c" else np.float32
    if rows.dtype == dtype and rows.strides[1] == rows.itemsize and rows.flags.aligned:
        return rows
    with np.errstate(over="ignore"):  # a huge sample spoils its window, as an infinite one does
        return np.array(rows, dtype, order="C")


def layout_of(rows: NDArray[Any]) -> dict[str, Any]:
    """The settings that samples themselves state."""
    return {"channels": len(rows), "real": rows.dtype.kind == "f"}


def columns_of(rows: NDArray[Any]) -> dict[str, Any]:
    """A structured array's fields, each as an array of its own."""
    return {name: rows[name].copy() for name in rows.dtype.names or ()}


def make_settings(kind: Callable[[], Any], **values: Any) -> Any:
    """A native settings object. What is not given keeps its C++ default."""
    settings = kind()
    if callable(statistic := values.get("method")) and kind is native.SensingSettings:
        settings.set_statistic(for_kernel(statistic, values.get("real", False)))
        values["method"] = name_of(statistic)
    for name, value in values.items():
        if not isinstance(getattr(type(settings), name, None), property):
            known = (each for each in dir(settings) if not callable(getattr(settings, each)))
            known = (each for each in known if not each.startswith("_"))
            raise TypeError(f"{name} is not a setting; there are: {', '.join(known)}")
        plain = _signal_values(value) if name == "signal" else getattr(value, "_native", value)
        if isinstance(plain, float | np.floating) and -1e15 < plain < 1e15 and plain % 1 == 0:
            plain = int(plain)  # so that window=1e5 works
        try:
            setattr(settings, name, plain)
        except TypeError:
            raise TypeError(f"{name}={value!r}: must be {_expected(settings, name)}") from None
    learned_at, rate = getattr(values.get("signal"), "sample_rate", None), values.get("sample_rate")
    if learned_at and rate and abs(rate / learned_at - 1) > 1e-4:
        raise ValueError(
            f"sample_rate={rate:g}: the signal model was learned at {learned_at:g} Hz; learn"
            " one at this rate"
        )
    return settings


def _signal_values(signal: Any) -> list[complex]:
    if signal is None:
        return []
    matrix = np.asarray(getattr(signal, "covariance", signal))
    if matrix.dtype.kind not in "iufc" or matrix.ndim != 2 or len(matrix) != len(matrix.T):
        raise TypeError(f"signal={signal!r:.60}: must be a SignalModel or a square matrix")
    return matrix.astype(complex).ravel().tolist()


def _expected(settings: Any, name: str) -> str:
    if name == "noise":
        return "'learn', 'white', a power or a NoiseProfile"
    if name in ("settle", "hold"):
        return "a number of seconds, or None"
    if name in ("sample_rate", "center_frequency"):
        return "a number of Hz, or None"
    words = {bool: "True or False", float: "a number", str: "a name"}
    return words.get(type(getattr(settings, name)), "a whole number within its limits")
