# SPDX-License-Identifier: GPL-3.0-or-later
"""The fastest NumPy, SciPy or BLAS way found to do each job. Samples are (channels, samples)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gnuradio import gr
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal
from scipy.linalg import blas

Job = Callable[[], Any]


def windows_of(x: np.ndarray, window: int) -> np.ndarray:
    return x[:, : x.shape[1] // window * window].reshape(len(x), -1, window).transpose(1, 0, 2)


def covariance(x: np.ndarray, lags: int, window: int) -> list[Job]:
    """With lags, these find only the lag sums, and leave out the matrix."""
    cut = np.ascontiguousarray(windows_of(x, window))
    real = not np.iscomplexobj(x)
    if lags == 1:
        update = (
            (lambda w: blas.ssyrk(1, w.T, trans=1))
            if real
            else (lambda w: blas.cherk(1, w.T, trans=2))
        )
        return [lambda: cut @ cut.conj().transpose(0, 2, 1), lambda: [update(w) for w in cut]]
    forward, inverse = (fft.rfft, fft.irfft) if real else (fft.fft, fft.ifft)

    def by_fft() -> np.ndarray:
        spectra = forward(cut, fft.next_fast_len(window + lags))
        return inverse(spectra[:, :, None] * spectra[:, None].conj())[..., :lags]

    def by_dots() -> list[Any]:
        return [
            np.vdot(b[: window - k], a[k:]) for w in cut for a in w for b in w for k in range(lags)
        ]

    return [by_fft, by_dots] if window >= 200 * lags else [by_fft]


def eigenvalues(x: np.ndarray, lags: int, window: int) -> np.ndarray:
    v = sliding_window_view(windows_of(x, window), window - lags + 1, axis=2)
    v = np.ascontiguousarray(v).reshape(len(v), len(x) * lags, -1)
    return np.linalg.eigvalsh(v @ v.conj().transpose(0, 2, 1))


def mme(x: np.ndarray, lags: int, window: int) -> np.ndarray:
    values = eigenvalues(x, lags, window)
    return values[:, -1] > 2 * values[:, 0]


def mdl(x: np.ndarray, window: int) -> np.ndarray:
    values, rest = eigenvalues(x, 1, window), np.arange(1, len(x) + 1)
    misfit = rest * np.log(values.cumsum(axis=1) / rest) - np.log(values).cumsum(axis=1)
    return (
        len(x)
        - 1
        - np.argmin(window * misfit + np.log(window) / 2 * (len(x) ** 2 - rest**2), axis=1)
    )


def spectrogram(x: np.ndarray, bins: int) -> Any:
    return signal.spectrogram(
        x[0], window="hann", nperseg=bins, noverlap=bins // 2, detrend=False, return_onesided=False
    )


class PythonBlock(gr.decim_block):
    """A function of (channels, samples) that gives a byte per window, as a block."""

    def __init__(self, function: Callable[[np.ndarray], Any], channels: int, window: int) -> None:
        super().__init__("baseline", [np.complex64] * channels, [np.uint8], window)
        self._function = function
        self.set_output_multiple(max(1, 2**16 // window))

    def work(self, inputs: list[np.ndarray], outputs: list[np.ndarray]) -> int:
        outputs[0][:] = self._function(np.stack(inputs))
        return len(outputs[0])
