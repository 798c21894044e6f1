# SPDX-License-Identifier: GPL-3.0-or-later
"""The periodograms of many windows at once, without a receiver's offset and impulses."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sensing.profile import NoiseProfile

_LONGEST_SEGMENT = 1024  # the lags of a profile
_RUN, _LOUD = 16, 2.4  # as the C++ conditioner limits impulses
_EVEN = 1.05  # an even envelope measures within a few percent of 1


class Periodogram:
    """Averages over `segments` pieces of a window, each of `length` samples and less its line."""

    def __init__(self, window: int) -> None:
        from scipy import fft  # NumPy 1 has no single precision

        self._transform = fft.fft
        self.segments = -(-window // _LONGEST_SEGMENT)
        self.length = window // self.segments // _RUN * _RUN
        ramp = np.arange(self.length) - (self.length - 1) / 2
        ramp /= np.linalg.norm(ramp)
        self._ramp = ramp.astype(np.complex64)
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
        used = x[:, : self.segments * self.length]
        with np.errstate(all="ignore"):
            return self._measure(self._without_line(used.reshape(len(x), self.segments, -1)))

    def _measure(self, rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        energies = _run_energies(rows)
        middle = energies.shape[1] // 2
        limits = _LOUD * np.partition(energies, middle)[:, middle, None]
        loud = np.flatnonzero((energies > limits).any(axis=1))
        if len(loud):
            gains = np.sqrt(limits[loud] / np.maximum(energies[loud], limits[loud]))
            gains = gains.repeat(_RUN).reshape(len(loud), self.segments, -1)
            # An impulse biased the line, so fit it again to the rest.
            limited = gains * rows[loud]
            bias = limited - self._without_line(limited)
            rows[loud] = self._without_line(limited - gains * bias)
            energies[loud] = _run_energies(rows[loud])
        level = energies.mean(axis=1, keepdims=True)
        unevenness = np.square(energies / level).mean(axis=1) / (1 + 1 / _RUN)
        bins = self._transform(rows, norm="ortho", overwrite_x=True)
        spectra = np.square(bins.real) + np.square(bins.imag)
        spectra = spectra.sum(axis=1) * (_RUN / self.segments / level)
        weights = np.where(unevenness > _EVEN, 1 / unevenness, 1)
        unusable = ~np.isfinite(spectra.sum(axis=1) + unevenness)
        spectra[unusable], weights[unusable] = 1, 0
        return spectra, weights

    def _without_line(self, rows: NDArray[Any]) -> NDArray[Any]:
        rows = rows - rows.mean(axis=2, keepdims=True)
        rows -= (rows * self._ramp).sum(axis=2, keepdims=True) * self._ramp
        return rows


def _run_energies(rows: NDArray[Any]) -> NDArray[Any]:
    runs = rows.view(np.float32).reshape(len(rows), -1, 2 * _RUN)
    return np.einsum("wrn,wrn->wr", runs, runs)
