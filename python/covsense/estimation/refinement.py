# SPDX-License-Identifier: GPL-3.0-or-later
"""The LMMSE error as a function of the measurement matrix, and descending it."""

from __future__ import annotations

import numpy as np

from ._algebra import root
from .mixture import gaussian

_ROUNDS, _STEPS, _SETTLED = 40, 40, 1e-6


class MeasurementProblem:
    """y = A (x + c) + w, with unit noise. The covariances of x and c are given by their roots."""

    def __init__(self, signal: np.ndarray, clutter: np.ndarray) -> None:
        self._sources = np.hstack([signal, clutter])
        self._wanted = np.hstack([signal, 0 * clutter])

    def decoder(self, matrix: np.ndarray) -> np.ndarray:
        """The LMMSE gain, size x rows."""
        return self._decoder(matrix @ self._sources)

    def error(self, matrix: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean squared error, and its gradient by the real and imaginary parts of A."""
        seen = matrix @ self._sources
        decoder = self._decoder(seen)
        # A sum of squares stays exact where the signal's power less what is explained would not.
        missed = decoder @ seen - self._wanted
        error = np.vdot(missed, missed).real + np.vdot(decoder, decoder).real
        return float(error), 2 * decoder.conj().T @ missed @ self._sources.conj().T

    def _decoder(self, seen: np.ndarray) -> np.ndarray:
        observed = seen @ seen.conj().T
        # The second term keeps the noise from vanishing in rounding.
        observed += np.diag(1 + 1e-15 * len(seen) * observed.diagonal().real)
        return np.linalg.solve(observed, seen @ self._wanted.conj().T).conj().T


def refine(
    start: np.ndarray, signal: np.ndarray, clutter: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The matrix of unit energy at a minimum of the error, for these covariances.

    Its rows are orthogonal, strongest first.
    """
    powers, basis = np.linalg.eigh(signal + clutter)
    powers = powers.clip(0)
    problem = MeasurementProblem(basis.conj().T @ root(signal), basis.conj().T @ root(clutter))
    first = _unit(start @ basis)
    # A row of zeros has no gradient, so it is nudged.
    nudge = gaussian(rng, first.shape, np.isrealobj(first)) / np.sqrt(1 + powers / len(first))
    matrix, error = _unit(first + 0.03 * _unit(nudge)), np.inf
    for _ in range(_ROUNDS):
        before, (matrix, error) = error, _descend(problem, matrix, powers)
        if before - error < _SETTLED * error:
            break
    if problem.error(first)[0] <= error:
        matrix = first
    _, strengths, directions = np.linalg.svd(matrix @ basis.conj().T, full_matrices=False)
    return strengths[:, None] * directions


def _unit(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.linalg.norm(matrix)


def _descend(
    problem: MeasurementProblem, matrix: np.ndarray, powers: np.ndarray
) -> tuple[np.ndarray, float]:
    """A round of L-BFGS, in coordinates where strong clutter does not stall it.

    With the decoder G held, and rows turned so that G^H G is diagonal, the curvature along entry
    (i, j) is (G^H G)_ii powers_j, plus the energy's multiplier, which is the trace of G^H G.
    """
    from scipy.optimize import minimize

    _, gains, turn = np.linalg.svd(problem.decoder(matrix), full_matrices=False)
    matrix, scale = turn @ matrix, problem.error(matrix)[0]
    steps = np.sqrt(scale / (np.outer(gains**2, powers) + np.sum(gains**2)))

    def matrix_at(point: np.ndarray) -> np.ndarray:
        return matrix + steps * point.view(matrix.dtype).reshape(matrix.shape)

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        raw = matrix_at(point)
        unit = _unit(raw)
        error, slope = problem.error(unit)
        along_sphere = (slope - unit * np.vdot(unit, slope).real) / np.linalg.norm(raw)
        return error / scale, (steps * along_sphere / scale).ravel().view(float)

    origin = np.zeros(matrix.nbytes // 8)
    options = {"maxiter": _STEPS, "ftol": 1e-12, "gtol": 0}
    found = minimize(objective, origin, jac=True, method="L-BFGS-B", options=options)
    return _unit(matrix_at(found.x)), found.fun * scale
