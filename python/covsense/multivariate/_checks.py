# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking arguments, and converting them to double precision."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

ROUNDING = 1e-5  # allowed in a given covariance, which may come from single precision


def as_numbers(name: str, value: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length; it must be rectangular") from None
    if array.dtype.kind not in "iufc":
        raise TypeError(f"{name} has dtype {array.dtype}; it must hold real or complex numbers")
    finite = np.isfinite(array)
    if not finite.all():
        raise ValueError(f"{name} contains {array[~finite][0]}; every value must be finite")
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)


def as_data(name: str, value: ArrayLike) -> np.ndarray:
    """A (channels, snapshots) array; a vector is one channel."""
    array = as_numbers(name, value)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(
            f"{name} has shape {array.shape}; it must be (channels, snapshots) or (snapshots,), "
            "and not empty"
        )
    return np.atleast_2d(array)


def as_samples(named: Mapping[str, ArrayLike], same_channels: bool = True) -> list[np.ndarray]:
    """The data of one test: all real or all complex, since their nulls differ."""
    arrays = [as_data(name, value) for name, value in named.items()]
    first_name, first = next(iter(named)), arrays[0]
    for name, array in zip(named, arrays, strict=True):
        if array.dtype != first.dtype:
            raise TypeError(
                f"{name} is {array.dtype} and {first_name} is {first.dtype}; "
                "they must be both real or both complex"
            )
        if same_channels and len(array) != len(first):
            raise ValueError(
                f"{name} has shape {array.shape} and {first_name} has {first.shape}; "
                "they must be (channels, snapshots) with the same channels"
            )
    if np.iscomplexobj(first) and first.any() and not any(each.imag.any() for each in arrays):
        raise ValueError(
            f"{first_name} is complex with every imaginary part 0; real data must have a real dtype"
        )
    return arrays


def name_groups(groups: Sequence[ArrayLike]) -> dict[str, ArrayLike]:
    if len(groups) < 2:
        raise ValueError(f"groups has {len(groups)} arrays; pass 2 or more, as separate arguments")
    return {f"groups[{index}]": group for index, group in enumerate(groups)}


def require_snapshots(name: str, arrays: Sequence[np.ndarray], least: int) -> None:
    """The arrays hold `least` snapshots between them."""
    if sum(each.shape[1] for each in arrays) < least:
        shapes = ", ".join(str(each.shape) for each in arrays)
        raise ValueError(
            f"{name}: too few snapshots in shape {shapes}; there must be at least {least}. "
            "Data are (channels, snapshots): are they transposed?"
        )


def as_covariance(name: str, value: ArrayLike, size: int | None = None) -> np.ndarray:
    """A Hermitian, positive semidefinite matrix other than zero."""
    matrix = as_numbers(name, value)
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 0
    if not square or size not in (None, len(matrix)):
        wanted = "a square matrix" if size is None else f"({size}, {size})"
        raise ValueError(f"{name} has shape {matrix.shape}; it must be {wanted}")
    scale, asymmetry = abs(matrix).max(), abs(matrix - matrix.conj().T).max()
    if asymmetry > ROUNDING * scale:
        raise ValueError(
            f"{name} differs from its conjugate transpose by {asymmetry:.3g}; it must be Hermitian"
        )
    matrix = (matrix + matrix.conj().T) / 2
    low, high = np.linalg.eigvalsh(matrix)[[0, -1]]
    if high <= 0 or low < -ROUNDING * high:
        raise ValueError(
            f"{name} has eigenvalues from {low:.3g} to {high:.3g}; "
            "it must be positive semidefinite and not zero"
        )
    return matrix
