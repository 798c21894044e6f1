# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking arguments, and converting them to double precision."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._checks import as_number, as_numbers, as_semidefinite

LARGEST = 1024  # rows or columns of any matrix


def as_positive(name: str, value: Any) -> float:
    return as_number(name, value, 1e-30, 1e30)


def as_values(name: str, value: ArrayLike) -> np.ndarray:
    """Small enough that their products are finite too."""
    return as_numbers(name, value, 1e100)


def as_matrix(name: str, value: ArrayLike) -> np.ndarray:
    """A vector is one row."""
    matrix = np.atleast_2d(as_values(name, value))
    if matrix.ndim != 2 or not all(1 <= side <= LARGEST for side in matrix.shape):
        raise ValueError(
            f"{name} has shape {matrix.shape}: must be a matrix of 1 to {LARGEST} rows and columns"
        )
    return matrix


def as_covariance(name: str, value: ArrayLike, size: int | None = None) -> np.ndarray:
    """Hermitian and positive semidefinite. A number is a 1 x 1 matrix, and zero is allowed."""
    return as_semidefinite(name, as_matrix(name, value), size)


def as_vector(name: str, value: ArrayLike, size: int) -> np.ndarray:
    """A number stands for every entry."""
    vector = as_values(name, value)
    if vector.shape not in ((), (size,)):
        raise ValueError(f"{name} has shape {vector.shape}: must be a number or {size} values")
    return np.broadcast_to(vector, size)


def as_samples(name: str, value: ArrayLike, rows: int | None = None) -> np.ndarray:
    """As (rows, samples), in their own type. They need not be finite."""
    samples = np.atleast_2d(np.asarray(value))
    if samples.dtype.kind not in "iufc":
        raise TypeError(f"{name} has dtype {samples.dtype}: must hold real or complex numbers")
    if samples.ndim != 2 or not 1 <= len(samples) <= LARGEST or rows not in (None, len(samples)):
        raise ValueError(
            f"{name} has shape {np.shape(value)}: must be ({rows or f'1 to {LARGEST}'}, samples);"
            " transpose it if samples come first"
        )
    return samples
