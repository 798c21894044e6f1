# SPDX-License-Identifier: GPL-3.0-or-later
"""Groups of slots in which the same transmitters are on, found by mean shift."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Real = NDArray[np.float64]

MAX_GROUPS = 48
MAX_SEEDS = 512
FEWEST_SLOTS = 3


def group_slots(spectra: Real) -> list[NDArray[np.intp]]:
    """The slots of each group, largest first. Bad slots and packets' edges are in none."""
    good = np.flatnonzero(np.isfinite(spectra).all(axis=1))
    levels = np.log(spectra[good])
    groups = []
    for coarse in _clusters(levels, np.arange(len(good)), directions=8):
        # A weak transmitter under a strong one shows only among that group's own directions.
        parts = _clusters(levels, coarse, directions=2)
        groups += parts if len(parts) > 1 else [coarse]
    groups.sort(key=len, reverse=True)
    return [good[group] for group in groups[:MAX_GROUPS]]


def _clusters(levels: Real, members: NDArray[np.intp], directions: int) -> list[NDArray[np.intp]]:
    """Mean shift along the principal directions, as wide as consecutive slots usually differ."""
    if len(members) < 2 * FEWEST_SLOTS:
        return []
    centred = levels[members] - levels[members].mean(axis=0)
    points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -directions:]
    step = np.median(np.linalg.norm(np.diff(points, axis=0), axis=1))
    labels = _mean_shift(points, radius=max(1.5 * step, 1e-3))

    # A slot that a packet partly fills differs from at least one of its neighbours.
    agrees = (np.diff(labels) == 0) | (np.diff(members) > 1)
    interior = np.append(agrees, True) & np.append(True, agrees)
    clusters = (members[interior & (labels == label)] for label in range(labels.max() + 1))
    return [cluster for cluster in clusters if len(cluster) >= FEWEST_SLOTS]


def _mean_shift(points: Real, radius: float) -> NDArray[np.intp]:
    """Each point's nearest mode under a flat kernel, or -1 if none is near."""
    modes = points[:: -(-len(points) // MAX_SEEDS)]
    for _ in range(30):
        inside = np.unique(np.packbits(cdist(modes, points) <= radius, axis=1), axis=0)
        inside = np.unpackbits(inside, axis=1, count=len(points))
        support = inside.sum(axis=1, dtype=int)
        previous, modes = modes, inside @ points / support[:, None]
        if np.array_equal(previous, modes):
            break

    apart = cdist(modes, modes) > radius
    kept: list[int] = []
    for mode in np.argsort(-support, kind="stable"):
        if apart[mode, kept].all():
            kept.append(mode)
    distances = cdist(points, modes[kept])
    return np.where(distances.min(axis=1) <= 1.5 * radius, distances.argmin(axis=1), -1)
