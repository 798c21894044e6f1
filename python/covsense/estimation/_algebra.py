# SPDX-License-Identifier: GPL-3.0-or-later
"""Roots and inverses of covariances that may be singular, and moments of samples."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np


def rounding_of(*given: Any) -> float:
    """The share of its largest eigenvalue below which a covariance holds only rounding."""
    single = any(np.asarray(each).dtype in (np.float32, np.complex64) for each in given)
    return 1e-7 if single else 1e-13


def root(covariance: np.ndarray, rounding: float = 1e-13) -> np.ndarray:
    """D with D D^H = covariance. Its columns are orthogonal, strongest first, and none is zero."""
    values, vectors = np.linalg.eigh(covariance)
    kept = values > rounding * values[-1]
    return (vectors[:, kept] * np.sqrt(values[kept]))[:, ::-1]


def unit_scales(covariance: np.ndarray) -> np.ndarray:
    """What brings each channel to unit power, or 0 for a dead one."""
    powers = covariance.diagonal().real
    return np.where(powers > 0, powers, np.inf) ** -0.5


def whitener(covariance: np.ndarray, rounding: float = 1e-13) -> np.ndarray:
    """W with W covariance W^H = I, of as many rows as the rank, whatever the channels' units."""
    scales = unit_scales(covariance)
    columns = root(covariance * scales * scales[:, None], rounding)
    return (columns / powers_of(columns)).conj().T * scales


def powers_of(columns: np.ndarray) -> np.ndarray:
    """The squared norm of each column."""
    return np.sum(np.abs(columns) ** 2, axis=0)


class Moments(NamedTuple):
    mean: np.ndarray
    covariance: np.ndarray
    snapshots: int


def moments_of(name: str, chunks: Iterable[np.ndarray], remove_mean: bool = True) -> Moments:
    """Of (rows, samples) chunks, in double precision, without snapshots that are not finite."""
    count = 0
    origin: Any = 0
    sums: Any = 0
    products: Any = 0
    for chunk in chunks:
        for start in range(0, chunk.shape[1], 8192):
            piece = chunk[:, start : start + 8192]
            piece = piece[:, np.isfinite(piece).all(axis=0)].astype(np.result_type(piece, float))
            if remove_mean and not count:
                origin = piece[:, :1].copy()  # so that a large mean costs no precision
            piece -= origin
            count += piece.shape[1]
            sums, products = sums + piece.sum(axis=1), products + piece @ piece.conj().T
    if not count:
        raise ValueError(f"{name} has no finite samples")
    shift = sums / count * remove_mean
    return Moments(
        np.ravel(origin) + shift, products / count - np.outer(shift, shift.conj()), count
    )
