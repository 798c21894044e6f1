# SPDX-License-Identifier: GPL-3.0-or-later
"""Alternating minimisation of |Y - [[F, F, CW]]|^2 / 2 + weight |W|, in units of the noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Real = NDArray[np.float64]
Mask = NDArray[np.bool_]

SWEEPS = 8


@dataclass
class FactorFit:
    slices: Real
    """Y, (groups, bins, bins)"""
    precision: Real
    """(groups, bins): Y[i, f, v] has the variance 1 / (precision[i, f] precision[i, v])."""
    factors: Real
    activity: Real
    grouping: Real

    def __post_init__(self) -> None:
        self._weights = self.precision[:, :, None] * self.precision[:, None]
        self._weighted = self._weights * self.slices

    def blocks(self) -> Real:
        return _compose(self.factors, self.grouping)

    def misfit(self) -> float:
        return self._misfit(self.factors)

    def descend(self, weight: float, allowed: Mask, move_activity: bool) -> None:
        """Only `allowed` entries of W may differ from zero. C moves within [0, 1], if at all."""
        self.grouping = self.grouping * allowed
        for _ in range(SWEEPS):
            self._update_factors()
            overlaps = (self.factors.T * self.precision[:, None] @ self.factors) ** 2
            matches = (self._weighted @ self.factors * self.factors).sum(axis=1)
            self._update_grouping(overlaps, matches, weight, allowed)
            if move_activity:
                self._update_activity(overlaps, matches)

    def _misfit(self, factors: Real) -> float:
        model = _compose(factors, self.activity @ self.grouping)
        return float((self._weights * (self.slices - model) ** 2).sum())

    def _update_factors(self) -> None:
        """Solves for one of the two Fs, and moves both part of the way there."""
        loaded = self.factors * (self.activity @ self.grouping)[:, None]
        grams = loaded.transpose(0, 2, 1) * self.precision[:, None] @ loaded
        normal = np.tensordot(self.precision.T, grams, 1)
        diagonal = np.arange(self.factors.shape[1])
        damping = 1e-3 * normal[:, diagonal, diagonal] + 1e-100
        normal[:, diagonal, diagonal] += damping
        target = (self._weighted @ loaded).sum(axis=0) + damping * self.factors
        step = np.linalg.solve(normal, target[..., None])[..., 0] - self.factors
        before = self.misfit()
        for share in (0.5, 0.2, 0.05):
            if self._misfit(self.factors + share * step) < before:
                self.factors = self.factors + share * step
                return

    def _update_grouping(self, overlaps: Real, matches: Real, weight: float, allowed: Mask) -> None:
        """The lasso by coordinate descent, with each entry penalised in its own deviations."""
        rows, columns = np.nonzero(allowed)
        on = self.activity[:, rows]
        normal = np.einsum("ia,ib,iab->ab", on, on, overlaps[:, columns][:, :, columns])
        target = (on * matches[:, columns]).sum(axis=0)
        values = self.grouping[allowed]
        for k in np.tile(np.flatnonzero(normal.diagonal() > 0), 3):
            pull = target[k] - normal[k] @ values + normal[k, k] * values[k]
            limit = weight * normal[k, k] ** 0.5
            values[k] = (pull - min(max(pull, -limit), limit)) / normal[k, k]
        self.grouping[allowed] = values

    def _update_activity(self, overlaps: Real, matches: Real) -> None:
        normal = self.grouping @ overlaps @ self.grouping.T
        target = matches @ self.grouping.T
        for m in np.flatnonzero(self.grouping.any(axis=1)):
            slope = target[:, m] - (normal[:, m] * self.activity).sum(axis=1)
            self.activity[:, m] = (self.activity[:, m] + slope / normal[:, m, m]).clip(0, 1)


def _compose(factors: Real, loadings: Real) -> Real:
    """F diag(row) F^T for each row of loadings."""
    return factors * loadings[:, None] @ factors.T
