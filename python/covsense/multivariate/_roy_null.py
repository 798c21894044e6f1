# SPDX-License-Identifier: GPL-3.0-or-later
"""The exact null of Roy's greatest root.

Its distribution function is a determinant of integrals for complex data (Khatri 1964) and a
Pfaffian for real data (Chiani 2016). Powers of the root make both ill-conditioned, so the basis
here is the orthonormal Jacobi functions. With root = sin(angle)^2 the integrands are smooth.
Only the part above the root is integrated, which keeps small p-values accurate.
"""

import numpy as np
from numpy.polynomial import legendre
from scipy import linalg, special

_NODES, _WEIGHTS = legendre.leggauss(16)
# Takes a function's values at the nodes to its integrals from each node to 1.
_TO_END = -legendre.legval(
    _NODES, legendre.legint(np.linalg.inv(legendre.legvander(_NODES, 15)), lbnd=1)
)


class _Jacobi:
    """The first `size` functions t^(a/2) (1 - t)^(b/2) polynomial(t), orthonormal on [0, 1]."""

    def __init__(self, size: int, a: int, b: int) -> None:
        self.size, self.a, self.b = size, a, b
        k = np.arange(size, dtype=float)
        total = 2 * k + a + b
        odd = (k + a + 1) * (k + a + b + 1) / ((total + 1) * (total + 2))
        even = k * (k + b) / (np.maximum(total, 1) * (total + 1))
        self.diagonal, self.beside = even + odd, np.sqrt(odd[:-1] * even[1:])

    def support(self, start: float) -> tuple[float, float]:
        """The angles from `start` up outside which the functions are negligible."""
        zeros = linalg.eigvalsh(np.diag(self.diagonal) + np.diag(self.beside, -1))
        first, last = np.arcsin(np.sqrt(zeros[[0, -1]]))
        margin = 10 / np.sqrt(self.a + self.b + 1)
        return max(start, first - margin), min(max(start, last) + margin, np.pi / 2)

    def sample(self, start: float) -> tuple[np.ndarray, np.ndarray, float]:
        """Values (size, panels, nodes) above `start`, their angles, and half a panel's width."""
        edges, width = np.linspace(*self.support(start), 33 + self.size, retstep=True)
        angle = edges[:-1, None] + width * (_NODES + 1) / 2
        t, tan2 = np.sin(angle) ** 2, np.tan(angle) ** 2
        log_scale = -(self.a * np.log1p(1 / tan2) + self.b * np.log1p(tan2)) / 2
        log_scale -= special.betaln(self.a + 1, self.b + 1) / 2
        values = [np.exp(log_scale)]
        before, now = np.zeros_like(t), np.ones_like(t)
        for diagonal, beside in zip(self.diagonal, self.beside, strict=False):
            before, now = beside * now, ((t - diagonal) * now - before) / beside
            norm = np.hypot(before, now)  # rescaled, since the weight alone can underflow
            before, now, log_scale = before / norm, now / norm, log_scale + np.log(norm)
            values.append(now * np.exp(log_scale))
        return np.array(values), angle, float(width / 2)

    def gram(self, start: float) -> np.ndarray:
        """Integrals of f_i f_j over t, above `start`."""
        values, angle, half = self.sample(start)
        rows = (values * np.sqrt(half * _WEIGHTS * np.sin(2 * angle))).reshape(self.size, -1)
        return rows @ rows.T

    def skew(self, start: float) -> tuple[np.ndarray, np.ndarray]:
        """Integrals of sign(v - u) f_i(u) f_j(v), and of f_i, over the angles above `start`."""
        values, _, half = self.sample(start)
        panels = half * values @ _WEIGHTS
        later = np.cumsum(panels[:, ::-1], axis=1)[:, ::-1] - panels
        above = half * values @ _TO_END + later[..., None]
        ordered = np.tensordot(half * values * _WEIGHTS, above, axes=([1, 2], [1, 2]))
        return ordered - ordered.T, panels.sum(axis=1)


def _even(matrix: np.ndarray, border: np.ndarray) -> np.ndarray:
    """A Pfaffian needs an even size, so de Bruijn's formula borders an odd one."""
    if len(matrix) % 2 == 0:
        return matrix
    return np.block([[matrix, border[:, None]], [-border, 0]])


def roy_tail(root: float, channels: int, error: int, hypothesis: int, beta: int) -> float:
    """P(largest eigenvalue of W^-1 B >= root); `beta` is 1 for real data and 2 for complex."""
    if root < 1e-100:
        return 1.0
    basis = _Jacobi(min(channels, hypothesis), abs(hypothesis - channels), error - channels)
    angle = np.arctan(np.sqrt(root))
    if beta == 2:
        lost = linalg.eigvalsh(basis.gram(angle))
    else:
        (whole, mass), (upper, tail) = basis.skew(0), basis.skew(angle)
        removed = upper + np.outer(mass, tail) - np.outer(tail, mass)
        lost = np.linalg.eigvals(np.linalg.solve(_even(whole, mass), _even(removed, tail)))
    # The distribution function is det(I - lost)^(beta / 2).
    with np.errstate(divide="ignore"):
        log_det = np.log1p(np.maximum(abs(lost) ** 2 - 2 * lost.real, -1)).sum() / 2
    return float(np.clip(0 - np.expm1(beta / 2 * log_det), 0, 1))
