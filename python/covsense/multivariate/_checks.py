# SPDX-License-Identifier: GPL-3.0-or-later
"""Checking arguments, and converting them to double precision."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._checks import as_numbers, as_semidefinite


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
    matrix = as_semidefinite(name, as_numbers(name, value), size)
    if not matrix.any():
        raise ValueError(f"{name} is zero: must be positive semidefinite and not zero")
    return matrix
