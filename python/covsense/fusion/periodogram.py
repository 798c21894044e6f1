# SPDX-License-Identifier: GPL-3.0-or-later
"""The periodograms of many windows at once, without a receiver's offset and impulses."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import native
from ..sensing.profile import NoiseProfile

_LONGEST_SEGMENT = 1024  # the lags of a profile

_EVEN = 1.05  # an even envelope measures within a few percent of 1


class Periodogram:
    """Averages over `segments` pieces of a window, each of `length` samples and less its line."""

    def __init__(self, window: int) -> None:
        from scipy import fft  # NumPy 1 has no single precision

        self._transform = fft.fft
        self.segments = -(-window // _LONGEST_SEGMENT)
        self.length = window // self.segments // 16 * 16  # a length that transforms quickly
        ramp = np.arange(self.length) - (self.length - 1) / 2
        ramp /= np.linalg.norm(ramp)
        self.of_white = (1 - np.abs(np.fft.fft(ramp)) ** 2 / self.length).astype(np.float32)

    def expected(self, profile: NoiseProfile) -> NDArray[Any]:
        """The mean periodogram of the profile's noise."""
        lags = np.array(profile._native.autocorrelation)[: self.length]
        tapered = lags * (1 - np.arange(self.length) / self.length)
        spectrum = 2 * np.fft.fft(tapered).real - lags[0].real
        return self.of_white * np.maximum(spectrum / spectrum.mean(), 1e-9).astype(np.float32)

    def __call__(self, x: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's periodogram, of unit mean, and the share of its samples that count.

        The share is below 1 for an uneven envelope, and 0 for a row that cannot be measured.
        """
        used = np.ascontiguousarray(x[:, : self.segments * self.length]).reshape(1, -1)
        clean, unevenness = native.condition_windows(used, self.length)
        with np.errstate(all="ignore"):
            bins = self._transform(clean.reshape(len(x), self.segments, -1), overwrite_x=True)
            powers = np.square(bins.real) + np.square(bins.imag)
            levels = powers.mean(axis=2)
            total = levels.sum(axis=1, keepdims=True)
            spectra = powers.sum(axis=1) / total
            shares = np.square(levels / total) * unevenness.reshape(levels.shape)
            unevenness = self.segments * shares.sum(axis=1)
            weights = np.where(unevenness > _EVEN, 1 / unevenness, 1)
        unusable = ~np.isfinite(spectra.sum(axis=1) + unevenness)
        spectra[unusable], weights[unusable] = 1, 0
        return spectra, weights
