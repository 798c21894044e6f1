# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds a transmitter that is always on, and so hides in the floor, by its fourth cumulant."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..slices import trispectrum_slice
from .fitting import Array

SLICE_BINS = 64
MOST_SAMPLES = 2**19
THRESHOLD = 4.0
"""In units of sqrt(bins / frames), in which noise reads 1.9 to 2.6."""


def find_carrier(idle: Array, floor: Array) -> Array | None:
    """The part of the floor that is a carrier, from (slots, slot) samples with nothing else on."""
    slot, bins = idle.shape[1], min(len(floor), SLICE_BINS)
    frames = len(idle) * (slot // bins)
    if frames < 4 * bins:
        return None
    axis, coarse_axis = np.arange(len(floor)), np.arange(0, len(floor), len(floor) // bins)
    power = (
        np.add.reduceat(np.roll(floor, len(floor) // bins // 2), coarse_axis) * bins / len(floor)
    )
    values, vectors = np.linalg.eigh(
        trispectrum_slice(idle.ravel(), bins, slot) / np.outer(power, power)
    )
    noise = np.quantile(power, 0.2)
    # Stray pulses give a large positive eigenvalue, and scatter the others.
    limit = max(THRESHOLD * np.sqrt(bins / frames), 0.2 * values[-1])
    for shape in np.abs(vectors.T[values < -limit]):
        if shape.sum() ** 2 > 0.85 * bins:  # coarsely quantized noise fills the band
            continue
        share = shape / shape.max() * np.clip(1 - noise / power[shape.argmax()], 0, 0.999)
        if share.max() > 0.2 and not _is_spur(share * power, np.median(power)):
            return np.interp(axis, coarse_axis, share) * floor
    return None


def _is_spur(spectrum: Array, noise: float) -> bool:
    """A peak at DC, or mostly lines and weaker than the noise in the whole band."""
    broad = np.median(sliding_window_view(np.pad(spectrum, 4, "wrap"), 9), axis=1)
    dc = len(spectrum) // 2
    if spectrum.argmax() == dc and spectrum[dc] > 2 * broad[dc]:
        return True
    return bool(broad.sum() < 0.5 * spectrum.sum() and spectrum.mean() < noise)
