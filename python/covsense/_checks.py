# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks of arguments that do not pass through a C++ settings struct."""

from __future__ import annotations

from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_ROUNDING = 1e-5  # allowed in a given covariance, which may come from single precision


def as_number(name: str, value: Any, least: float, most: float) -> float:
    if not (isinstance(value, Real) and least <= float(value) <= most):
        raise ValueError(f"{name}={value!r:.60}: must be a number from {least:g} to {most:g}")
    return float(value)


def as_whole(name: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, Real) or not least <= float(value) <= most or float(value) % 1:
        raise ValueError(f"{name}={value!r:.60}: must be a whole number from {least} to {most}")
    return int(float(value))


def as_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name}={value!r:.60}: must be one of {', '.join(choices)}")
    return value


def as_numbers(name: str, value: ArrayLike, largest: float = np.inf) -> np.ndarray:
    """Finite, and in double precision."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length: must be rectangular") from None
    if array.dtype.kind not in "iufc":
        raise TypeError(f"{name} has dtype {array.dtype}: must hold real or complex numbers")
    array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    usable = np.abs(array) < largest
    if not usable.all():
        limit = "" if largest == np.inf else f", and under {largest:g}"
        raise ValueError(f"{name} contains {array[~usable][0]}: must be finite{limit}")
    return array


def as_semidefinite(name: str, matrix: np.ndarray, size: int | None = None) -> np.ndarray:
    """Numbers that are a Hermitian, positive semidefinite matrix, less their rounding."""
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 0
    if not square or size not in (None, len(matrix)):
        wanted = "a square matrix" if size is None else f"({size}, {size})"
        raise ValueError(f"{name} has shape {matrix.shape}: must be {wanted}")
    hermitian = matrix / 2 + matrix.conj().T / 2
    slack = _ROUNDING * len(matrix) * np.abs(matrix).max()
    if np.abs(matrix - hermitian).max() > slack or np.linalg.eigvalsh(hermitian)[0] < -slack:
        raise ValueError(f"{name} must be Hermitian and positive semidefinite")
    return hermitian
