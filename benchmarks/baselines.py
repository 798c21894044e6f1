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
    """With lags, these lay the lag sums out as Toeplitz blocks, which is only nearly the matrix."""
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

    def laid_out(sums: np.ndarray) -> np.ndarray:
        both = np.concatenate([sums.swapaxes(1, 2)[..., :0:-1].conj(), sums], axis=-1)
        return sliding_window_view(both, lags, axis=-1)[..., ::-1].swapaxes(2, 3).copy()

    def by_fft() -> np.ndarray:
        spectra = forward(cut, fft.next_fast_len(window + lags))
        return laid_out(inverse(spectra[:, :, None] * spectra[:, None].conj())[..., :lags])

    def by_dots() -> np.ndarray:
        sums = [
            np.vdot(b[: window - k], a[k:]) for w in cut for a in w for b in w for k in range(lags)
        ]
        return laid_out(np.reshape(sums, (len(cut), len(x), len(x), lags)))

    return [by_fft, by_dots] if window >= 200 * lags else [by_fft]


def matrices(x: np.ndarray, lags: int, window: int) -> np.ndarray:
    v = sliding_window_view(windows_of(x, window), window - lags + 1, axis=2)
    v = np.ascontiguousarray(v).reshape(len(v), len(x) * lags, -1)
    return v @ v.conj().transpose(0, 2, 1)


def eigenvalues(x: np.ndarray, lags: int, window: int) -> np.ndarray:
    return np.linalg.eigvalsh(matrices(x, lags, window))


def energy(x: np.ndarray, window: int) -> np.ndarray:
    floats = x.view(np.float32).reshape(-1, 1, 2 * window)
    return floats @ floats.transpose(0, 2, 1) > 1.1 * window


def box_test(x: np.ndarray, window: int) -> np.ndarray:
    now = matrices(x, 1, window)
    own, pooled = (np.linalg.slogdet(each)[1] for each in (now, now + np.roll(now, 2, axis=0)))
    return 2 * pooled - own - np.roll(own, 2) > 6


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


def spectra(x: np.ndarray, bins: int, window: int) -> np.ndarray:
    """Welch's, of each window: several times faster than `scipy.signal.spectrogram`."""
    frames = sliding_window_view(windows_of(x, window)[:, 0], bins, axis=1)[:, :: bins // 2]
    parts = fft.fft(frames * np.hanning(bins).astype(np.float32), overwrite_x=True).view(np.float32)
    squares = np.einsum("wnf,wnf->wf", parts, parts)
    return squares[:, ::2] + squares[:, 1::2]


def spectrogram(x: np.ndarray, bins: int) -> Any:
    return signal.spectrogram(
        x[0], window="hann", nperseg=bins, noverlap=bins // 2, detrend=False, return_onesided=False
    )


def trispectrum(x: np.ndarray, bins: int) -> np.ndarray:
    frames = fft.fft(windows_of(x, bins)[:, 0] * np.hanning(bins).astype(np.float32))
    power, count = frames.real**2 + frames.imag**2, len(frames)
    pairs = np.abs(frames.T @ frames.conj()) ** 2 + np.abs(frames.T @ frames) ** 2
    mean = power.mean(axis=0)
    return power.T @ power / count - np.outer(mean, mean) - pairs / count**2


class PythonBlock(gr.decim_block):
    """A function of (channels, samples) as a block, with a byte or `size` complex per window."""

    def __init__(
        self, function: Callable[[np.ndarray], Any], channels: int, window: int, size: int = 0
    ) -> None:
        output = (np.complex64, size) if size else np.uint8
        super().__init__("baseline", [np.complex64] * channels, [output], window)
        self._function = function
        self.set_output_multiple(max(1, 2**16 // window))

    def work(self, inputs: list[np.ndarray], outputs: list[np.ndarray]) -> int:
        outputs[0][:] = self._function(np.stack(inputs)).reshape(outputs[0].shape)
        return len(outputs[0])
