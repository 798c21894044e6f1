# SPDX-License-Identifier: GPL-3.0-or-later
"""Recovery by the group lasso, with a group for each model of the signal and of the clutter."""

from __future__ import annotations

import numpy as np

from .._native import native
from ._algebra import powers_of
from .mixture import Mixture, gaussian

_MOST_COLUMNS = 4096
_MOST_SWEEPS = 10_000
_TRIALS = 256


class GroupLasso:
    """Minimises |y - A D a|^2 + weight * sum_j |a_j|, and keeps the signal's part of D a.

    `unsolved` counts the vectors whose duality gap did not come within `tolerance`.
    """

    def __init__(
        self,
        matrix: np.ndarray,
        signal: Mixture,
        clutter: Mixture,
        noise: float,
        real: bool,
        weight: float | None,
        tolerance: float,
    ) -> None:
        factors = signal.factors + clutter.factors
        if (columns := sum(each.shape[1] for each in factors)) > _MOST_COLUMNS:
            raise ValueError(
                f"the models' ranks add up to {columns}: the group lasso takes {_MOST_COLUMNS}"
            )
        # Turning a group leaves its norm alone, and can make its measured columns orthogonal.
        turned = [each @ np.linalg.svd(matrix @ each)[2].conj().T for each in factors]
        self._dictionary = np.hstack(turned[: len(signal.factors)])
        seen = matrix @ np.hstack(turned)
        self._real, self._sizes = real, [each.shape[1] * (1 if real else 2) for each in factors]
        # A complex entry acts on a (real, imaginary) pair as a 2 x 2 block.
        self._seen = (
            seen if real else np.kron(seen.real, np.eye(2)) + np.kron(seen.imag, [[0, -1], [1, 0]])
        )
        self._tolerance = tolerance
        self.weight = weight or self._best_weight(matrix, signal, clutter, noise)
        self.unsolved = 0

    def __call__(self, y: np.ndarray) -> np.ndarray:
        estimates, unsolved = self._solve(y, self.weight, self._tolerance, _MOST_SWEEPS)
        self.unsolved += unsolved
        return estimates

    def _solve(
        self, y: np.ndarray, weight: float, tolerance: float, sweeps: int
    ) -> tuple[np.ndarray, int]:
        dtype = float if self._real else complex
        vectors = np.ascontiguousarray(y.T, dtype).view(float)
        a, unsolved = native.group_lasso(
            self._seen, self._sizes, vectors, weight, tolerance, sweeps
        )
        return self._dictionary @ a.view(dtype)[:, : self._dictionary.shape[1]].T, unsolved

    def _best_weight(
        self, matrix: np.ndarray, signal: Mixture, clutter: Mixture, noise: float
    ) -> float:
        """The weight that does best on vectors simulated from the models."""
        rng = np.random.default_rng(0)
        x = signal.draw(_TRIALS, rng, self._real)
        y = matrix @ (x + clutter.draw(_TRIALS, rng, self._real))
        y += np.sqrt(noise) * gaussian(rng, y.shape, self._real)

        def error(weight: float) -> float:
            return float(powers_of(self._solve(y, weight, 1e-3, 2000)[0] - x).sum())

        # The search starts where noise alone would just wake a typical signal group.
        energy = np.sum(np.abs(matrix @ self._dictionary) ** 2) / len(signal.factors)
        weight = 2 * float(np.sqrt(noise * energy)) or 1.0
        least = error(weight)
        # Small weights are slow to solve, so a step down has to gain 1 %.
        for factor in (1 / 2, 2, 2**-0.5, 2**0.5):
            for _ in range(12):
                if (trial := error(weight * factor)) > (0.99 if factor < 1 else 1) * least:
                    break
                weight, least = weight * factor, trial
        return weight
