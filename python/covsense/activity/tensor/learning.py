# SPDX-License-Identifier: GPL-3.0-or-later
"""From samples to signatures: group the slots, take a slice of each group, decompose the slices."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import nnls

from ..features import one_channel, slot_spectra
from ..signatures import Signatures
from ..slices import trispectrum_slice
from .decomposition import MAX_COUNT, check_settings, decompose_slices
from .grouping import group_slots

Real = NDArray[np.float64]
Groups = list[NDArray[np.intp]]

SLICE_BINS = 32
"""Finer slices are weaker, and of higher rank."""


def learn_by_tensor(
    x: ArrayLike,
    slot: int = 2048,
    bins: int = 64,
    count: int | None = None,
    ranks: int | Sequence[int] | None = None,
    weight: float | None = None,
) -> Signatures:
    """Learns the transmitters in x from the trispectrum slices of groups of alike slots.

    `count` is by default the rank of the groups' spectra; `decompose_slices` explains `ranks` and
    `weight`. The slices alone decide who is on in each group, and the spectra are then fitted to
    that. What is on in the quietest group is part of the floor.
    """
    samples = one_channel(x)
    spectra = _positive_spectra(samples, slot, bins)
    slice_bins = min(bins, SLICE_BINS)
    count = check_settings(count, ranks, weight, slice_bins)
    groups = group_slots(spectra)
    if len(groups) < 2:
        good = spectra[np.isfinite(spectra).all(axis=1)]
        floor = good.mean(axis=0) if len(good) else np.ones(bins)
        return Signatures(np.zeros((0, bins)), floor, slot)

    groups.sort(key=lambda group: np.log(spectra[group]).mean())
    rank = _spectral_rank(spectra, groups)
    if count is None:
        count = min(rank, MAX_COUNT)
    slices, noise = slices_above_floor(samples, slot, slice_bins, groups)
    activity = decompose_slices(slices, count, ranks, weight, noise).activity
    fitted = _fit_spectra(spectra, groups, np.pad(activity, ((1, 0), (0, 0))))
    return Signatures(fitted[1:][fitted[1:].any(axis=1)], fitted[0], slot, crowded=rank > MAX_COUNT)


def slices_above_floor(
    samples: NDArray[np.complex64], slot: int, bins: int, groups: Groups
) -> tuple[Real, Real]:
    """Each later group's slice less the first group's, and their noise for `decompose_slices`."""
    slices = np.array([trispectrum_slice(samples, bins, slot, group) for group in groups])
    powers = _means(_positive_spectra(samples, slot, bins), groups)
    variances = powers**4 / (_sizes(groups) * (slot // bins))
    return slices[1:] - slices[0], (variances[1:] + variances[0]) ** 0.25


def _positive_spectra(samples: NDArray[np.complex64], slot: int, bins: int) -> Real:
    """Slot spectra, with bins that noiseless samples leave empty raised to -90 dB."""
    spectra = slot_spectra(samples, slot, bins).astype(float)
    peaks = spectra.max(axis=1, keepdims=True)
    return np.where(peaks > 0, np.maximum(spectra, 1e-9 * peaks), np.nan)


def _means(spectra: Real, groups: Groups) -> Real:
    return np.array([np.nanmean(spectra[group], axis=0) for group in groups])


def _sizes(groups: Groups) -> Real:
    return np.array([[len(group)] for group in groups], float)


def _spectral_rank(spectra: Real, groups: Groups) -> int:
    """In how many directions the groups' spectra differ by more than their own halves do."""
    means = _means(spectra, groups)
    even, odd = (_means(spectra, [group[k::2] for group in groups]) for k in (0, 1))

    # Rows and columns are scaled so that the noise is about even.
    deviations = means / np.sqrt(_sizes(groups))
    rows = np.ones((len(groups), 1))
    for _ in range(5):
        columns = np.mean((deviations * rows) ** 2, axis=0) ** -0.5
        rows = np.mean((deviations * columns) ** 2, axis=1, keepdims=True) ** -0.5
    centred = means - np.average(means, axis=0, weights=rows[:, 0] ** 2)
    strengths = np.linalg.svd(centred * rows * columns, compute_uv=False)
    noise = np.linalg.norm((even - odd) / 2 * rows * columns, 2)
    return int(np.sum(strengths > max(2 * noise, 1e-6 * strengths[0])))


def _fit_spectra(spectra: Real, groups: Groups, activity: NDArray[np.bool_]) -> Real:
    """The floor and then each transmitter's spectrum, by weighted non-negative least squares."""
    means, roots = _means(spectra, groups), np.sqrt(_sizes(groups))
    design = np.column_stack([np.ones(len(groups)), activity]) * roots
    fitted = np.transpose(
        [nnls(design * (each[0] / each[:, None]), roots[:, 0])[0] * each[0] for each in means.T]
    )
    fitted[0] = np.maximum(fitted[0], means.min(axis=0) / 2)
    return fitted
