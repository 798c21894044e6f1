# SPDX-License-Identifier: GPL-3.0-or-later
"""Counting and locating the transmitters within one event's box."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sensing.results import Event
from .antennas import Antennas

LONGEST = 2**15  # samples of an event that are looked at
_FEWEST_SUBBANDS = 128  # in the sampled band: an echo 3 samples late is then 30 dB down in each
_ECHO_RANGE = 1000  # ratio under the strongest wavefront from which another is taken for an echo
_NOISE_SPREAD = 3  # ratio by which the channels' floors may differ
_AMPLE_FRAMES = 32  # from which they need not overlap
_STEP = 0.25  # degrees


def locate(
    event: Event,
    read: Callable[[int, int], NDArray[Any]],
    first: int,
    sample_rate: float | None,
    antennas: Antennas | None,
) -> Event:
    """With its sources and bearings. `read` gives samples, of which `first` is the earliest."""
    rate = sample_rate or 1
    centre = event.offset(sample_rate) / rate
    start = max(event.start, first, event.stop - LONGEST)
    x = read(start, max(start, event.stop))
    if x.shape[1] < 16 * len(x) or not x.any():
        return event
    matrices, snapshots = subband_covariances(x, centre, event.bandwidth / rate)
    sources = _count(np.linalg.eigvalsh(matrices), snapshots)
    if antennas is None or not (sample_rate and event.tuning):
        return event._replace(sources=sources)
    found, errors = _bearings(
        matrices.mean(axis=0), snapshots * len(matrices), sources, antennas, event.frequency
    )
    mirrors = (
        () if antennas.axis is None else tuple((2 * antennas.axis - each) % 360 for each in found)
    )
    return event._replace(
        sources=sources, bearings=found, bearing_errors=errors, mirror_bearings=mirrors
    )


def subband_covariances(x: NDArray[Any], centre: float, width: float) -> tuple[NDArray[Any], float]:
    """(subbands, channels, channels) in a band, with equal floors, and the snapshots in each."""
    from scipy import fft

    most = 2 ** int(np.log2(max(2, x.shape[1] / (2 * len(x)))))
    size = min(max(_FEWEST_SUBBANDS, 2 ** int(np.ceil(np.log2(8 / width)))), most)
    hop = size if x.shape[1] >= _AMPLE_FRAMES * size else size // 2
    taper = np.hanning(size + 2)[1:-1].astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(x, size, axis=1)[:, ::hop]
    frames = frames - x.mean(axis=1)[:, np.newaxis, np.newaxis]
    frames *= taper
    spectra = fft.fft(frames, overwrite_x=True)
    power = np.square(np.abs(spectra[:, :: max(1, spectra.shape[1] // 32)]), dtype=float).mean(
        axis=1
    )
    beside = np.abs((fft.fftfreq(size) - centre + 0.5) % 1 - 0.5) > 0.55 * width
    floors = np.median(power[:, beside], axis=1) if beside.sum() >= 4 else np.ones(len(x))
    reach = int(0.45 * width * size)
    bins = (round(centre * size) + np.arange(-reach, reach + 1)) % size
    inside = spectra[..., bins].transpose(2, 0, 1) / np.sqrt(floors.clip(1e-300))[:, np.newaxis]
    count = inside.shape[2]
    return inside @ inside.conj().transpose(0, 2, 1) / count, count * (1 if hop == size else 0.9)


def _count(values: NDArray[Any], snapshots: float) -> int:
    """The eigenvalues that stand clear in most subbands: a spur does in one, an echo in none."""
    reach = min(0.7, np.sqrt(values.shape[1] / snapshots))
    noise = values[:, :1] * max(_NOISE_SPREAD, ((1 + reach) / (1 - reach)) ** 2)
    clear = values > np.maximum(noise, values[:, -1:] / _ECHO_RANGE)
    return max(1, int(np.count_nonzero(clear.mean(axis=0) >= 0.5)))


def _bearings(
    matrix: NDArray[Any], snapshots: float, sources: int, antennas: Antennas, frequency: float
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """By MUSIC (Schmidt 1986), with standard errors from the noise and from how ill each fits."""
    values, vectors = np.linalg.eigh(matrix)
    noise_space, signal_space = vectors[:, :-sources].conj().T, vectors[:, -sources:].conj().T
    grid = (
        np.arange(0, 360, _STEP)
        if antennas.axis is None
        else antennas.axis - np.arange(0, 180 + _STEP, _STEP)
    )
    misfit = np.square(np.abs(noise_space @ antennas.steering(grid, frequency))).sum(axis=0)
    around = np.pad(misfit, 1, "wrap" if antennas.axis is None else "reflect")
    dips = np.flatnonzero((misfit <= around[:-2]) & (misfit < around[2:]))
    best = dips[np.argsort(misfit[dips])[:sources]]
    steering = antennas.steering(grid[best], frequency)
    slope = (antennas.steering(grid[best] + _STEP, frequency) - steering) / _STEP
    noise, strong = values[:-sources].mean(), values[-sources:, np.newaxis]
    scatter = noise * strong / np.maximum(strong - noise, 1e-6 * strong) ** 2 / (2 * snapshots)
    variance = (scatter * np.square(np.abs(signal_space @ steering))).sum(axis=0) + misfit[best] / (
        2 * len(noise_space)
    )
    errors = np.sqrt(
        variance / np.square(np.abs(noise_space @ slope)).sum(axis=0).clip(1e-30) + _STEP**2 / 12
    )
    order = np.argsort(grid[best] % 360)
    return tuple((grid[best] % 360)[order].tolist()), tuple(errors.clip(max=180)[order].tolist())
