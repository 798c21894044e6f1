# SPDX-License-Identifier: GPL-3.0-or-later
"""Scatter matrices and whitening."""

import numpy as np

SINGULAR = 1e-12  # an eigenvalue of the correlation matrix below this is mostly rounding


def parts(x: np.ndarray) -> int:
    """Real numbers per sample: the beta of random matrix theory."""
    return 2 if np.iscomplexobj(x) else 1


def centred(x: np.ndarray, remove_mean: bool) -> tuple[np.ndarray, int]:
    """The data, less their mean if asked, and their degrees of freedom."""
    if not remove_mean:
        return x, x.shape[1]
    shifted = x - x[:, :1]  # so that a constant channel becomes exactly zero
    return shifted - shifted.mean(axis=1, keepdims=True), x.shape[1] - 1


def scatter(x: np.ndarray) -> np.ndarray:
    return x @ x.conj().T


def whitener(name: str, covariance: np.ndarray) -> np.ndarray:
    """A with A covariance A^H = I. Channel gains do not affect what counts as singular."""
    powers = covariance.diagonal().real
    for channel, power in enumerate(powers):
        if not 0 < power < np.inf:
            raise ValueError(
                f"{name} is singular: channel {channel} has power {power:.3g}; "
                "every channel's must be positive and finite"
            )
    scale = np.sqrt(powers)
    values, vectors = np.linalg.eigh(covariance / np.outer(scale, scale))
    if values[0] < SINGULAR:
        raise ValueError(
            f"{name} is singular: rank {np.sum(values >= SINGULAR)} of {len(values)}; "
            "its channels must be linearly independent"
        )
    return (vectors / np.sqrt(values)).conj().T / scale


def relative_roots(name: str, error: np.ndarray, hypothesis: np.ndarray) -> np.ndarray:
    """Descending eigenvalues of (E E^H)^-1 H H^H, for data E and H; `name` is that of E."""
    return np.linalg.svd(whitener(name, scatter(error)) @ hypothesis, compute_uv=False) ** 2
