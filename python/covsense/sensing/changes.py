# SPDX-License-Identifier: GPL-3.0-or-later
"""When an emitter appears, leaves or moves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import as_rows, columns_of, layout_of, make_settings, native


class Change(NamedTuple):
    sample: int
    """The start of the first window that shows it."""
    kind: str
    """One of appeared, left and moved."""
    rise_db: float
    """In the direction that gained most power."""
    fall_db: float
    """In the direction that lost most."""


@dataclass(frozen=True)
class Comparisons:
    """One value for each window, and the changes that are certain."""

    changed: NDArray[np.bool_]
    valid: NDArray[np.bool_]
    statistic: NDArray[np.float32]
    threshold: NDArray[np.float32]
    p_value: NDArray[np.float32]
    changes: list[Change]


def detect_changes(x: ArrayLike, remove_dc: bool = True, **settings: Any) -> Comparisons:
    """Box's test between each window's covariance and that of two windows before.

    Takes the settings of `sample_covariance`, `pfa`, and `ignore_gain=False` to count a change of
    level alone.
    """
    rows = as_rows(x)
    chosen = make_settings(
        native.ChangeSettings, **layout_of(rows), remove_dc=remove_dc, **settings
    )
    windows, changes = native.find_changes(chosen, native.sample_covariance(chosen, rows))
    return Comparisons(**columns_of(windows), changes=[Change(*row) for row in changes])
