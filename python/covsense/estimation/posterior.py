# SPDX-License-Identifier: GPL-3.0-or-later
"""The mean of the signal given its measurements, when one model of each mixture is active."""

from __future__ import annotations

import numpy as np

from .mixture import Mixture

_MOST_WEIGHTS = 2**24


class PosteriorMean:
    """Weighs each pair of models' LMMSE estimate by how likely it makes y.

    For a pair, with Phi = A [Dx Dc] and I + Phi^H Phi = R^H R, let v = R^-H Phi^H y. The pair's
    likelihood is exp(|v|^2) / |det R|^2, or the root of that for real data, and its coefficients
    are R^-1 v. One product gives the v of every pair.
    """

    def __init__(
        self, matrix: np.ndarray, signal: Mixture, clutter: Mixture, noise: float, real: bool
    ) -> None:
        wanted, unwanted = _stacked(signal), _stacked(clutter)
        models, _, rank = wanted.shape
        pairs, width = (models, len(unwanted)), rank + unwanted.shape[2]
        if np.prod(pairs) * width * (len(matrix) + width) > _MOST_WEIGHTS:
            raise ValueError(
                f"{pairs[0]} x {pairs[1]} pairs of models, of rank {width} together, are too many"
                f" for the posterior mean: pairs x rank x (rows + rank) must be at most"
                f" {_MOST_WEIGHTS}. Use the group lasso"
            )
        seen = (matrix @ wanted)[:, None], (matrix @ unwanted)[None]
        parts = [np.broadcast_to(each, pairs + each.shape[2:]) for each in seen]
        phi = np.concatenate(parts, axis=-1) / np.sqrt(noise)
        identity = np.broadcast_to(np.eye(width), (*pairs, width, width))
        # Q's upper part is Phi R^-1, and its lower part R^-1.
        q, r = np.linalg.qr(np.concatenate([phi, identity], axis=-2))
        upper, lower = q[..., : len(matrix), :], q[..., len(matrix) :, :]

        self._exponent = 0.5 if real else 1.0
        self._project = upper.conj().swapaxes(-1, -2).reshape(-1, len(matrix)) / np.sqrt(noise)
        log_det = 2 * np.log(np.abs(r.diagonal(axis1=-2, axis2=-1))).sum(axis=-1)
        log_prior = np.log(np.outer(signal.weights, clutter.weights))
        self._bias = (log_prior - self._exponent * log_det).reshape(-1, 1)
        self._to_coefficients = lower[..., :rank, :].swapaxes(1, 2).reshape(models, rank, -1)
        self._dictionary = np.hstack(list(wanted))

    def __call__(self, y: np.ndarray) -> np.ndarray:
        count = y.shape[1]
        v = (self._project @ y).reshape(len(self._bias), -1, count)
        scores = self._exponent * np.einsum("pkn,pkn->pn", v, v.conj()).real + self._bias
        # The floor keeps the products clear of subnormal numbers, which are slow.
        weights = np.exp(np.maximum(scores - scores.max(axis=0), -100))
        v *= (weights / weights.sum(axis=0))[:, None]
        coefficients = self._to_coefficients @ v.reshape(len(self._to_coefficients), -1, count)
        return self._dictionary @ coefficients.reshape(-1, count)


def _stacked(mixture: Mixture) -> np.ndarray:
    """The factors as (models, size, rank), filled up with zero columns."""
    rank = max(each.shape[1] for each in mixture.factors)
    return np.array([np.pad(each, ((0, 0), (0, rank - each.shape[1]))) for each in mixture.factors])
