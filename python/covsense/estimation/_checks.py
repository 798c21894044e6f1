# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking arguments, and converting them to double precision."""

from __future__ import annotations

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

LARGEST = 1024  # rows or columns of any matrix


def as_whole(name: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, Real) or not least <= float(value) <= most or float(value) % 1:
        raise ValueError(f"{name}={value!r:.60}: must be a whole number from {least} to {most}")
    return int(float(value))


def as_positive(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 1e-30 <= float(value) <= 1e30:
        raise ValueError(f"{name}={value!r:.60}: must be a number from 1e-30 to 1e30")
    return float(value)


def require_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r:.60}: must be one of {', '.join(choices)}")


def as_numbers(name: str, value: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length: must be rectangular") from None
    if array.dtype.kind not in "iufc":
        raise TypeError(f"{name}={value!r:.60}: must hold real or complex numbers")
    array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    if not (np.abs(array) <= 1e100).all():
        raise ValueError(f"{name} must be finite, and at most 1e100")
    return array


def as_matrix(name: str, value: ArrayLike) -> np.ndarray:
    """A vector is one row."""
    matrix = np.atleast_2d(as_numbers(name, value))
    if matrix.ndim != 2 or not all(1 <= side <= LARGEST for side in matrix.shape):
        raise ValueError(
            f"{name} has shape {matrix.shape}: must be a matrix of 1 to {LARGEST} rows and columns"
        )
    return matrix


def as_covariance(name: str, value: ArrayLike, size: int | None = None) -> np.ndarray:
    """Hermitian and positive semidefinite. A number is a 1 x 1 matrix, and zero is allowed."""
    matrix = as_matrix(name, value)
    if matrix.shape != (side := size or len(matrix), side):
        raise ValueError(f"{name} has shape {matrix.shape}: must be ({side}, {side})")
    halves = matrix / 2, matrix.conj().T / 2
    slack = 1e-5 * side * np.abs(matrix).max()  # it may come from single precision
    if np.abs(halves[0] - halves[1]).max() > slack or np.linalg.eigvalsh(matrix)[0] < -slack:
        raise ValueError(f"{name} must be Hermitian and positive semidefinite")
    return halves[0] + halves[1]


def as_vector(name: str, value: ArrayLike, size: int) -> np.ndarray:
    """A number stands for every entry."""
    vector = as_numbers(name, value)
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
