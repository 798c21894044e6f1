# SPDX-License-Identifier: GPL-3.0-or-later
"""Noise, signals and receivers. Frequencies are in cycles per sample."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.complex64]


def noise(rng: np.random.Generator, *shape: int) -> Samples:
    """White circular Gaussian noise of unit power."""
    parts = rng.standard_normal((*shape, 2), np.float32)
    parts *= np.float32(np.sqrt(0.5))
    return parts.view(np.complex64).reshape(shape)


def emission(
    rng: np.random.Generator, samples: int, centre: float, width: float, snr_db: float = 0
) -> Samples:
    """A Gaussian signal with a flat spectrum, or a tone if width is 0, over unit noise."""
    carrier = np.exp(2j * np.pi * (centre * np.arange(samples) + rng.random()))
    inside = np.abs(np.fft.fftfreq(samples)) <= width / 2
    envelope = np.fft.ifft(noise(rng, samples) * inside)
    gain = np.sqrt(10 ** (snr_db / 10) / np.mean(np.abs(envelope) ** 2))
    return (gain * envelope * carrier).astype(np.complex64)


def cheap_receiver(x: NDArray[np.complexfloating]) -> Samples:
    """What a dongle does to unit noise: 4 dB of roll-off, a spur and a DC offset."""
    filtered = 0.9 * x + 0.1 * (np.roll(x, 1, -1) + np.roll(x, -1, -1))
    # Each channel is a dongle of its own, with a spur of its own.
    frequencies = 0.37 - 0.013 * np.arange(x.size // x.shape[-1]).reshape(*x.shape[:-1], 1)
    spur = 0.15 * np.exp(-2j * np.pi * frequencies * np.arange(x.shape[-1]))
    return (filtered + spur + (0.4 + 0.4j)).astype(np.complex64)
