# SPDX-License-Identifier: GPL-3.0-or-later
"""Exact nulls of Wilks' lambda and Box's M, by inverting their moment generating functions.

Both are of the form of Box (1949): for the statistic Y and u = 1 - s,

    E exp(s Y) = const * prod (Gamma(b u + shift) / b^(b u))^sign,   sum sign b = 0.

The tail is the integral of E exp(s (Y - y)) / (2 pi i s) along a hyperbola through the saddle
point. There the integrand hardly oscillates, so small p-values keep their relative accuracy.
In this module `beta` is 1 for real data and 2 for complex.
"""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

_STEP = 0.06
_NODES = np.arange(_STEP / 2, 7, _STEP)
_PATH = 0.4 * (np.cosh(_NODES) - 1) + 1j * np.sinh(_NODES)
_TANGENT = 0.4 * np.sinh(_NODES) + 1j * np.cosh(_NODES)


def wilks_tail(minus_log: float, channels: int, error: int, hypothesis: int, beta: int) -> float:
    """P(-ln lambda >= minus_log), given the degrees of freedom of error and hypothesis."""
    b = beta * error / 2
    shift = -beta / 2 * np.arange(channels)
    shifts = np.concatenate([shift, shift + beta * hypothesis / 2])
    return _tail(b * minus_log, np.full(2 * channels, b), shifts, np.repeat([1, -1], channels))


def box_tail(m: float, channels: int, dofs: Sequence[int], beta: int) -> float:
    """P(M >= m), given each covariance's degrees of freedom."""
    b = np.repeat([*dofs, sum(dofs)], channels) * beta / 2
    shifts = np.tile(-beta / 2 * np.arange(channels), len(dofs) + 1)
    return _tail(beta * m / 2, b, shifts, np.repeat([1] * len(dofs) + [-1], channels))


def _reduced_log_gamma(z: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """ln Gamma(z + shift) - z ln z + z, up to a constant: without the large terms that cancel."""
    w = z + shift
    series = (1 / 12 - (1 / 360 - 1 / (1260 * w**2)) / w**2) / w + np.log(2 * np.pi) / 2
    direct = special.loggamma(w) - (w - 0.5) * np.log(w) + w
    stirling = np.where(abs(w) > 50, series, direct)
    return z * special.log1p(shift / z) + (shift - 0.5) * np.log(w) + stirling


def _tail(y: float, b: np.ndarray, shift: np.ndarray, sign: np.ndarray) -> float:
    if y < 1e-25:
        return 1.0
    origin = _reduced_log_gamma(b, shift)

    def exponent(s: np.ndarray | float) -> np.ndarray:
        return (_reduced_log_gamma(np.multiply.outer(1 - s, b), shift) - origin) @ sign - s * y

    def height(s: float) -> float:
        return float(exponent(s) - np.log(abs(s)))

    # Integrate the smaller tail: right of the pole at 0 above the mean, left of it below.
    upper = y > sign @ (b * (np.log(b) - special.digamma(b + shift)))
    pole = np.min(1 + shift / b)

    def place(t: float) -> float:
        return pole * special.expit(t) if upper else -pole * np.exp(t)

    bounds = (-15, 20 if upper else 80)
    best = optimize.minimize_scalar(lambda t: height(place(t)), bounds=bounds, method="bounded")
    saddle = place(best.x)
    if exponent(saddle) < (-745 if upper else -37):  # Chernoff's bound: the tail rounds away
        return 0.0 if upper else 1.0
    step = 0.05 * min(abs(saddle), pole - saddle)
    width = step / np.sqrt(height(saddle + step) + height(saddle - step) - 2 * best.fun)
    s = saddle + width * _PATH
    integral = (np.exp(exponent(s)) / s @ _TANGENT).imag * width * _STEP / np.pi
    return float(np.clip(integral if upper else 1 + integral, 0, 1))
