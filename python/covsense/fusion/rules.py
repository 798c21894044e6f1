# SPDX-License-Identifier: GPL-3.0-or-later
"""The rules that turn the reports of one window into one p-value."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .report import Report

FUSION_RULES = ("pooled", "soft", "k_of_n")
_SMALLEST = 1e-300
_LONE_SHARE = 0.01  # of the false alarms, spent on what one sensor finds by itself


def combine(reports: Iterable[Report], rule: str, k: int) -> tuple[float | None, int]:
    """The p-value, or None if too few reports can be used, and how many can."""
    from scipy import special

    used = [each for each in reports if each.valid]
    n = len(used)
    if n < (k if rule == "k_of_n" else 1):
        return None, n
    p_values = sorted(max(each.p_value, _SMALLEST) for each in used)
    if rule == "k_of_n":  # the k-th smallest of n uniform variates
        return float(special.betainc(k, n - k + 1, p_values[k - 1])), n
    snapshots = sum(each.snapshots for each in used)
    if rule == "pooled" and snapshots > 0:
        weights = np.array([each.snapshots / snapshots for each in used])
        joint = _whiteness(weights @ np.array([each.correlation for each in used]), snapshots)
    else:  # Fisher's method
        joint = float(special.gammaincc(n, -sum(map(math.log, p_values))))
    # Sensors that are shadowed, or faulty, must not drown out one that is sure.
    return min(1.0, joint / (1 - _LONE_SHARE), n * p_values[0] / _LONE_SHARE), n


def _whiteness(correlation: NDArray[Any], snapshots: float) -> float:
    """The p-value of the likelihood ratio of an autoregression against white noise.

    The log of the prediction error is a sum over reflection coefficients, which in noise are
    nearly independent, so it follows a gamma law far better than a sum of squared lags does.
    """
    from scipy import special
    from scipy.linalg import lapack

    column = np.concatenate([[1.0], correlation])
    factor, failed = lapack.zpotrf(column[_lags_of_entries(len(column))], lower=True)
    if failed:  # perfectly predictable, to single precision
        return 0.0
    error = factor[-1, -1].real ** 2
    return float(special.gammaincc(len(correlation), max(0, -snapshots * math.log(error))))


@functools.cache
def _lags_of_entries(size: int) -> NDArray[np.intp]:
    """Of a Toeplitz matrix, right in its lower triangle."""
    return np.subtract.outer(np.arange(size), np.arange(size))
