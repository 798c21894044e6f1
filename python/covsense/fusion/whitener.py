# SPDX-License-Identifier: GPL-3.0-or-later
"""Each window's covariance with the receiver's gain and noise shape taken out."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sensing.profile import NoiseProfile
from .periodogram import Periodogram

_EPOCH = 16  # windows between updates of the noise, so that they can be whitened together
_LEAST_SEGMENTS, _MEMORY = 12, 1024
_SUSPECT, _HOLD = 1e-3, 2  # a p-value, and the windows after it that are not learned
_STALE, _STALE_WINDOWS = 1e-12, 3


class Whitener:
    """Divides each periodogram by that of the noise.

    Unlike a matrix root, this moves no power between frequencies, so that the covariances of
    unlike receivers add up, and it leaves the same scatter whatever the noise's shape. The results
    do not depend on how the windows are batched.
    """

    def __init__(self, window: int, lags: int, noise: str | float | NoiseProfile) -> None:
        from scipy import fft, special

        self._transform = fft.ihfft
        self._lags = lags
        self._periodogram = Periodogram(window)
        self._stale_colour = special.gammainccinv(lags - 1, _STALE)
        self._learns = isinstance(noise, str) and noise == "learn"
        self._noise, self._measured = self._periodogram.of_white, np.inf  # measured in segments
        if isinstance(noise, NoiseProfile):
            self._noise = self._periodogram.expected(noise)
            self._measured = noise.samples / self._periodogram.length
        self._age = self._hold = 0
        self.forget()

    def forget(self) -> None:
        self._quiet_sum = np.zeros_like(self._noise)
        self._quiet_windows = self._stale = 0
        if self._learns:
            self._measured = 0

    def whiten(self, x: NDArray[Any], p_values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Lags 1 and up of each row, and their snapshots: 0 where the noise is not known.

        `p_values` are the Sensor's verdicts on the rows.
        """
        spectra, weights = self._periodogram(x)
        correlations = np.zeros((len(x), self._lags - 1), np.complex64)
        snapshots = np.zeros(len(x))
        start = 0
        while start < len(x):
            part = slice(start, min(len(x), start + _EPOCH - self._age))
            if self._measured >= _LEAST_SEGMENTS:
                correlations[part] = self._correlate(spectra[part])
                snapshots[part] = weights[part] * self._snapshots()
            if self._learns:
                quiet = np.where(weights[part] > 0, p_values[part], 0) >= _SUSPECT
                self._learn(spectra[part], quiet, correlations[part], snapshots[part])
            start = part.stop
        return correlations, snapshots

    def _correlate(self, spectra: NDArray[Any]) -> NDArray[Any]:
        ratios = spectra / self._noise
        ratios[:, 0] = ratios[:, 1:].mean(axis=1)  # 0 Hz went with the offset
        lags = self._transform(ratios)
        return lags[:, 1 : self._lags] / lags[:, :1].real

    def _snapshots(self) -> float:
        # Each bin is a ratio of two gamma variates.
        variance = (1 + 1 / self._periodogram.segments) * (1 + 1 / (self._measured - 2)) - 1
        return self._periodogram.length / variance

    def _learn(
        self,
        spectra: NDArray[Any],
        quiet: NDArray[Any],
        correlations: NDArray[Any],
        snapshots: NDArray[Any],
    ) -> None:
        """Takes in windows of one epoch, and zeroes the snapshots that an outdated noise spoils."""
        colours = (snapshots * (np.abs(correlations) ** 2).sum(axis=1)).tolist()
        for row, is_quiet in enumerate(quiet.tolist()):
            self._hold = max(0, self._hold - 1) if is_quiet else _HOLD + 1
            if self._hold:
                continue
            if self._measured and colours[row] > self._stale_colour:
                # Plainly coloured, yet quiet to the Sensor: it has learned a new floor.
                snapshots[row] = 0
                self._stale += 1
                if self._stale == _STALE_WINDOWS:
                    self.forget()
                    snapshots[row:] = 0
            else:
                self._stale = 0
                self._quiet_sum += spectra[row]
                self._quiet_windows += 1
        self._age = (self._age + len(spectra)) % _EPOCH
        if self._age == 0 and self._quiet_windows:
            segments = self._periodogram.segments
            fresh = self._quiet_windows * segments
            self._measured = min(self._measured + fresh, _MEMORY * segments)
            share = fresh / self._measured
            mean = self._quiet_sum / self._quiet_windows
            self._noise = np.maximum((1 - share) * self._noise + share * mean, 1e-15)
            self._quiet_sum[:], self._quiet_windows = 0, 0
