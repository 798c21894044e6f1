# SPDX-License-Identifier: GPL-3.0-or-later
"""The signals that a study adds to noise. Frequencies are in cycles per sample."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import as_rows
from ..sensing.covariance import sample_covariance
from ..sensing.sensor import sense
from ..simulation import noise

_PERIOD = 2**20


class Waveform:
    """A signal without noise, scaled to unit power and played in a loop."""

    def __init__(self, x: ArrayLike, name: str = "signal") -> None:
        rows = as_rows(x)
        power = np.mean(np.square(np.abs(rows), dtype=float)) if rows.size else 0
        if not 0 < power < np.inf:
            raise ValueError(f"{name}: its samples must be finite and not all zero")
        self.samples = rows / np.float32(np.sqrt(power))
        self.name = name
        self.channels = len(rows)
        self.real = rows.dtype.kind == "f"

    def play(self, start: int, count: int) -> NDArray[Any]:
        period = self.samples.shape[1]
        head = self.samples[:, start % period :][:, :count]
        loops, rest = divmod(count - head.shape[1], period)
        return np.concatenate([head, *[self.samples] * loops, self.samples[:, :rest]], axis=1)

    def covariance(self, lags: int) -> NDArray[Any]:
        window = self.samples.shape[1] + lags - 1
        return sample_covariance(self.play(0, window), lags, window)[0]


def tone(frequency: float = 0.1234, real: bool = False) -> Waveform:
    lowest = 0 if real else -0.5
    if not lowest < frequency < 0.5:
        raise ValueError(f"frequency={frequency!r}: must be between {lowest} and 0.5")
    return _finish(_carrier(frequency), real, "tone")


def band(width: float, real: bool = False) -> Waveform:
    """A flat Gaussian signal that fills the share `width` of the sampled band."""
    if not 1e-4 <= width <= 1:
        raise ValueError(f"width={width!r}: must be a share of the band, from 0.0001 to 1")
    return _finish(_flat(width, real)[0], real, f"band of width {width:g}")


def television(real: bool = False) -> Waveform:
    """Like ATSC: half of the band is flat, with a pilot 11.3 dB weaker at its lower edge."""
    data, edge = _flat(0.5, real)
    return _finish(data + 10 ** (-11.3 / 20) * _carrier(edge), real, "TV-like signal")


def captured(x: ArrayLike, name: str = "capture") -> Waveform:
    """The transmissions in a capture, joined and without DC. Their noise counts as signal."""
    rows = as_rows(x)
    found = sense(rows)
    keep = np.zeros(len(found.valid), bool)
    for event in found.events:
        keep[round(event.start / 1024) : round(event.stop / 1024)] = True
    keep &= found.valid & found.detected
    if not keep.any():
        raise ValueError(f"{name}: it holds no transmission to use as the signal")
    if (snr_db := np.median(found.snr_db[keep])) < 10:
        warnings.warn(
            f"{name}: its SNR is only {snr_db:.0f} dB, and its noise is counted as signal",
            stacklevel=2,
        )
    on = rows[:, : 1024 * len(keep)][:, np.repeat(keep, 1024)]
    return Waveform(on - on.mean(axis=1, keepdims=True, dtype=np.result_type(on, float)), name)


def _carrier(frequency: float) -> NDArray[Any]:
    """Of a whole number of cycles, so that the loop has no seam."""
    return np.exp(2j * np.pi * round(frequency * _PERIOD) / _PERIOD * np.arange(_PERIOD))


def _flat(width: float, real: bool) -> tuple[NDArray[Any], float]:
    """A band of unit power, and its lower edge. Real samples span only 0 to 0.5."""
    centre, span = (0.25, width / 2) if real else (0.1234, width)
    inside = (np.fft.fftfreq(_PERIOD) - centre + span / 2) % 1 < span
    x = np.fft.ifft(noise(np.random.default_rng(1 << 40), _PERIOD) * inside)
    return x / x.std(), centre - span / 2


def _finish(x: NDArray[Any], real: bool, name: str) -> Waveform:
    return Waveform(x.real if real else x, name)
