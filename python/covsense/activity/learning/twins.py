# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells two transmitters with equal spectra apart by their modulations' fourth cumulants."""

from __future__ import annotations

import numpy as np

from ..._native import native
from ..signatures import MAX_COMPONENTS, Split, band_moments
from .fitting import Array, Fit, cosines, is_interior, track, updated_rows

EQUAL = 0.97
FEWEST_SLOTS, MOST_SLOTS = 32, 160


def split_twins(fit: Fit, slots: Array, unit: float) -> tuple[Fit, list[Split], set[int]]:
    """A fit in which each pair of twins is two components, their splits, and those components.

    `unit` is the power in the samples that reads 1 in the fit.
    """
    equal = cosines(fit.rows[1:]) > EQUAL
    left = np.ones(fit.count, bool)
    kept: list[Array] = []
    twins: list[Array] = []
    bands = []
    for k in range(fit.count):
        group = equal[k] & left
        if not group.any():
            continue
        left &= ~group
        band = fit.rows[1 + k] > 0.05 * fit.rows[1 + k].max()
        room = len(kept) + len(twins) + left.sum() + 2 <= MAX_COMPONENTS
        classes = _two_classes(fit, group, slots, unit, band) if room else None
        if classes is None:
            kept.extend(fit.rows[1:][group])
        else:
            twins.extend(np.maximum(fit.measured[c].mean(axis=0) - fit.rows[0], 0) for c in classes)
            bands.append((band, classes))
    if not twins:
        return fit, [], set()

    fit = fit.with_rows(np.vstack([fit.rows[0], *kept, *twins]))
    splits = [Split(band, np.zeros(fit.count), 1.0) for band, _ in bands]
    moments = band_moments(slots, splits)
    for index, (band, classes) in enumerate(bands):
        # At first the cumulants are known only where one twin, or neither, is on.
        pair = [len(kept) + 2 * index + twin for twin in (0, 1)]
        on = fit.on.copy()
        known = fit.interior & ~on[:, len(kept) :].any(axis=1)
        for k, members in zip(pair, classes, strict=True):
            on[members], known[members] = np.arange(fit.count) == k, True
        splits[index] = _fit_split(band, on[known], moments[known, index])
    fit = track(fit.measured, fit.rows, False, splits, moments)
    fit = track(fit.measured, updated_rows(fit), False, splits, moments)
    return fit, splits, set(range(len(kept), fit.count))


def _two_classes(
    fit: Fit, group: Array, slots: Array, unit: float, band: Array
) -> tuple[Array, Array] | None:
    """Slots of each of two modulations, among those in which the group is alone."""
    alone = np.flatnonzero(fit.interior & (fit.on.sum(axis=1) == 1) & fit.on[:, group].any(axis=1))
    if len(alone) < FEWEST_SLOTS:
        return None
    alone = alone[:: -(-len(alone) // MOST_SLOTS)]
    power, cumulant = native.measure_band(slots[alone], band.tolist()).T
    power = np.maximum(power - unit * (fit.rows[0] * band).mean(), 0.01 * power)
    kurtosis = cumulant / power**2
    order = np.sort(kurtosis)
    lower = kurtosis < (order[4] + order[-5]) / 2
    if min(lower.sum(), (~lower).sum()) < 5:
        return None
    low, high = np.median(kurtosis[lower]), np.median(kurtosis[~lower])
    scatter = 1.5 * np.median(np.abs(kurtosis - np.where(lower, low, high)))
    # On-off keying reads high, and changes within a packet. A modulation does neither.
    steady = is_interior(lower).mean() > 0.4 and high < 0.2
    packets = np.cumsum(np.diff(fit.states, prepend=0) != 0)[alone]
    changes = (lower[1:] != lower[:-1])[packets[1:] == packets[:-1]]
    if not steady or changes.sum() > 0.08 * len(changes) or high - low < max(0.25, 4 * scatter):
        return None
    return alone[lower], alone[~lower]


def _fit_split(band: Array, on: Array, moments: Array) -> Split:
    scale = np.maximum(moments[:, 0], 1e-6 * moments[:, 0].max()) ** 2
    design, kurtosis = on / scale[:, None], moments[:, 1] / scale
    weights = np.ones(len(design))
    for _ in range(6):  # least absolute errors, since a short gap in a slot makes an outlier
        cumulants = np.linalg.lstsq(design * weights[:, None], kurtosis * weights, rcond=None)[0]
        weights = np.maximum(np.abs(kurtosis - design @ cumulants), 0.02) ** -0.5
    spread = 1.5 * np.median(np.abs(kurtosis - design @ cumulants))
    return Split(band, cumulants, max(float(spread), 1e-3))
