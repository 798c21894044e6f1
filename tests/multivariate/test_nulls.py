# SPDX-License-Identifier: GPL-3.0-or-later
"""The p-values, against closed forms, high-precision references and simulation."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest
from gnuradio.covsense import multivariate as mv
from gnuradio.covsense.multivariate._ratio_null import box_tail, wilks_tail
from gnuradio.covsense.multivariate._roy_null import roy_tail
from scipy import optimize, special, stats

pytestmark = pytest.mark.parametrize("beta", [1, 2])
LEVELS = [0.999, 0.6, 0.3, 1e-2, 1e-9]


def close(value, rel=1e-6):
    return pytest.approx(value, rel=rel, abs=0)


def beta_prime_quantile(level, a, b):
    """By bisection, since the inverses of SciPy 1.10 fail in the far tail."""
    return np.exp(
        optimize.bisect(lambda t: special.betainc(b, a, special.expit(-t)) - level, -60, 60)
    )


@pytest.mark.parametrize("p, e", [(1, 1), (1, 9), (4, 4), (8, 50), (32, 10**6)])
def test_one_root_is_f_distributed(beta, p, e):
    for level in LEVELS:
        root = beta_prime_quantile(level, beta * p / 2, beta * (e - p + 1) / 2)
        assert wilks_tail(np.log1p(root), p, e, 1, beta) == close(level, 1e-5)
        assert roy_tail(root, p, e, 1, beta) == close(level, 1e-5)


@pytest.mark.parametrize("n", [1, 5, 1000, 10**7])
def test_box_m_of_two_variances_is_the_two_sided_f_test(beta, n):
    for level in [*LEVELS, 1e-40]:
        share = stats.beta.ppf(level / 2, beta * n / 2, beta * n / 2)
        assert box_tail(-n * np.log(4 * share * (1 - share)), 1, [n, n], beta) == close(level, 1e-5)


def test_large_samples_reach_chi_square(beta):
    for p in (2, 8, 64):
        for level in LEVELS:
            m = stats.chi2.isf(level, p * p if beta == 2 else p * (p + 1) / 2) / beta
            assert box_tail(m, p, [10**10] * 2, beta) == close(level, 1e-4)
            minus_log = stats.chi2.isf(level, beta * p * 5) / beta / 10**10
            assert wilks_tail(minus_log, p, 10**10, 5, beta) == close(level, 1e-4)


@pytest.mark.parametrize("p, h", [(2, 2), (3, 9), (8, 500), (33, 40), (5, 10**6)])
def test_roy_is_a_power_when_the_density_has_no_upper_factor(beta, p, h):
    # With e = p + 2 / beta - 1, scaling the roots gives P(theta <= x) = x^(beta p h / 2).
    for level in [*LEVELS[:-1], 1e-6]:
        root = 1 / np.expm1(-np.log1p(-level) / (beta * p * h / 2))
        assert roy_tail(root, p, p + 2 // beta - 1, h, beta) == close(level, 1e-5)


def test_roy_tail_matches_rational_arithmetic(beta):
    """Integrates the density of two roots, (uv)^a ((1-u)(1-v))^b (v-u)^beta, term by term."""
    a, b = 3, 40
    weight = [(a + i, (-1) ** i * comb(b, i)) for i in range(b + 1)]
    gap = [(k, (-1) ** k * comb(beta, k)) for k in range(beta + 1)]

    def mass(x):
        return sum(
            c * d * g * x ** (i + j + beta + 2) / ((i + k + 1) * (i + j + beta + 2))
            for i, c in weight
            for j, d in weight
            for k, g in gap
        )

    whole = mass(Fraction(1))
    for x in (Fraction(1, 8), Fraction(1, 2), Fraction(7, 8)):
        found = roy_tail(
            float(x / (1 - x)), 2, 1 + 2 * (b + 1) // beta, 1 + 2 * (a + 1) // beta, beta
        )
        assert found == close(float(1 - mass(x) / whole))


def test_tails_fall_from_one_to_zero(beta):
    values = [0, *np.logspace(-30, 30, 21)]
    for tail, null in [
        (roy_tail, (5, 10**5, 300)),
        (roy_tail, (3, 3, 3)),
        (wilks_tail, (3, 3, 2)),
        (box_tail, (4, [4, 10**6])),
    ]:
        found = [tail(value, *null, beta) for value in values]
        assert found[0] == 1 and found[-1] < 1e-12
        assert np.all(np.diff(found) <= 1e-9)


def noise(rng, beta, *shape):
    return (
        rng.normal(size=shape) + 1j * rng.normal(size=shape)
        if beta == 2
        else rng.normal(size=shape)
    )


def gram(x, remove_mean=True):
    x = x - remove_mean * x.mean(axis=-1, keepdims=True)
    return x @ x.conj().swapaxes(-1, -2)


def log_det(matrix):
    return np.linalg.slogdet(matrix)[1]


def largest(b, total):
    return np.linalg.eigvals(np.linalg.solve(total, b)).real.max(axis=-1)


def assert_uniform(scores, pvalue):
    """The trial that a share of the others outscore has that share as its p-value."""
    order = np.argsort(-scores)
    for level in (0.5, 0.1, 0.01):
        error = np.sqrt(level * (1 - level) / len(order))
        assert pvalue(order[int(level * len(order))]) == pytest.approx(level, abs=4 * error)


@pytest.mark.parametrize("remove_mean", [False, True])
def test_simulated_covariance_tests_with_the_fewest_snapshots(rng, beta, remove_mean):
    x, y = (noise(rng, beta, 20000, 3, n + remove_mean) + 5 * remove_mean for n in (3, 6))
    w, b = gram(x, remove_mean), gram(y, remove_mean)
    m = 9 * log_det(w + b) - 3 * log_det(w) - 6 * log_det(b)
    assert_uniform(m, lambda i: mv.equal_covariances(x[i], y[i], remove_mean=remove_mean).pvalue)
    assert_uniform(
        largest(b, w + b), lambda i: mv.roy_root(y[i], x[i], remove_mean=remove_mean).pvalue
    )


def test_simulated_tests_of_means(rng, beta):
    x = noise(rng, beta, 20000, 4, 8)
    groups = np.split(x, [1, 3], axis=2)
    w, total = sum(map(gram, groups)), gram(x)
    assert_uniform(
        log_det(total) - log_det(w), lambda i: mv.wilks_lambda(*(g[i] for g in groups)).pvalue
    )
    assert_uniform(
        largest(total - w, total), lambda i: mv.roy_root_of_means(*(g[i] for g in groups)).pvalue
    )
    assert_uniform(log_det(gram(x, False)) - log_det(total), lambda i: mv.hotelling_t2(x[i]).pvalue)


def test_simulated_canonical_correlations(rng, beta):
    z = noise(rng, beta, 20000, 5, 7)
    s = gram(z)
    explained = s[:, :2, 2:] @ np.linalg.solve(s[:, 2:, 2:], s[:, 2:, :2])

    def result(i):
        return mv.canonical_correlations(z[i, :2], z[i, 2:])

    assert_uniform(
        log_det(s[:, :2, :2]) + log_det(s[:, 2:, 2:]) - log_det(s), lambda i: result(i).pvalue
    )
    assert_uniform(largest(explained, s[:, :2, :2]), lambda i: result(i).largest_pvalue)


@pytest.mark.parametrize("p, e, h", [(7, 10**6, 10**5), (12, 2000, 14)])
def test_simulated_roy_with_many_snapshots(rng, beta, p, e, h):
    def wishart(n):  # by Bartlett's decomposition
        diagonal = np.sqrt(rng.chisquare(beta * (n - np.arange(p)), (3000, p)))
        return gram(
            np.tril(noise(rng, beta, 3000, p, p), -1) + diagonal[..., None] * np.eye(p), False
        )

    roots = largest(wishart(h), wishart(e))
    assert_uniform(roots, lambda i: roy_tail(roots[i], p, e, h, beta))


@pytest.mark.parametrize("power", [0.1, 10])
def test_simulated_discriminant(rng, beta, power):
    x = noise(rng, beta, 20000, 2, 3)
    beam = mv.linear_discriminant(beta * np.eye(2), beta * np.diag([1, power]), real=beta == 1)
    likelihood = (1 - 1 / power) * np.sum(abs(x[:, 1]) ** 2, axis=1)
    assert_uniform(likelihood, lambda i: beam.test(x[i]).pvalue)
