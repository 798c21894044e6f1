# SPDX-License-Identifier: GPL-3.0-or-later
"""The statistics, against their definitions and SciPy; refusals; and the documented examples."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from gnuradio.covsense import multivariate as mv
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import det, inv
from numpy.testing import assert_allclose
from scipy import linalg, stats
from support import quick


def noise(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


@pytest.fixture(params=[np.real, np.asarray], ids=["real", "complex"])
def draw(request, rng):
    return lambda p, n: request.param(noise(rng, p, p)) @ request.param(noise(rng, p, n) + 0.3)


def test_one_real_channel_gives_the_classical_tests(rng):
    a, b, c = (rng.normal(size=n) for n in (9, 14, 14))
    assert_allclose(mv.wilks_lambda(a, b, c).pvalue, stats.f_oneway(a, b, c).pvalue)
    assert_allclose(mv.hotelling_t2(a, mean=1).pvalue, stats.ttest_1samp(a, 1).pvalue)
    assert_allclose(mv.hotelling_t2(a, b).pvalue, stats.ttest_ind(a, b).pvalue)
    assert_allclose(mv.canonical_correlations(b, c).pvalue, stats.pearsonr(b, c)[1])
    correction = 1 + (1 / 8 + 2 / 13 - 1 / 34) / 6
    assert_allclose(
        mv.equal_covariances(a, b, c).statistic / correction, stats.bartlett(a, b, c)[0]
    )


def test_hotelling_matches_a_worked_example():
    # d = (-1, 1) and S = [[4, -3], [-3, 9]], so T2 = 3 * 7 / 27.
    assert_allclose(mv.hotelling_t2([[6, 10, 8], [9, 6, 3]], mean=[9, 5]).statistic, 7 / 9)


def test_statistics_match_their_definitions(draw):
    x, y = draw(3, 10), draw(3, 15)
    sx, sy = np.cov(x), np.cov(y)
    w, d = 9 * sx + 14 * sy, x.mean(axis=1) - y.mean(axis=1)
    wilks = det(w) / det(24 * np.cov(np.hstack([x, y])))
    assert_allclose(mv.wilks_lambda(x, y).statistic, wilks)
    assert_allclose(mv.roy_root_of_means(x, y).statistic, 1 - wilks)
    assert_allclose(
        mv.hotelling_t2(x, y), [6 * d.conj() @ inv(w / 23) @ d, mv.wilks_lambda(x, y).pvalue]
    )
    m = 23 * np.log(det(w / 23)) - 9 * np.log(det(sx)) - 14 * np.log(det(sy))
    assert_allclose(mv.equal_covariances(x, y).statistic, m)
    assert_allclose(mv.roy_root(x, y).statistic, linalg.eigvalsh(9 * sx, w)[-1])


def test_canonical_correlations_match_their_definitions(draw):
    z = draw(5, 30)
    x, y, s = z[:3], z[3:], np.cov(z)
    result = mv.canonical_correlations(x, y)
    k = np.diag(result.correlations)
    variates = np.cov(result.x_weights.conj().T @ x, result.y_weights.conj().T @ y)
    assert_allclose(variates, np.block([[np.eye(2), k], [k, np.eye(2)]]), atol=1e-9)
    c = inv(s[3:, 3:]) @ s[3:, :3] @ inv(s[:3, :3]) @ s[:3, 3:]
    rest = inv(np.eye(2) - c)
    assert_allclose(result.rho1, np.trace(c) / 2)
    assert_allclose(result.rho2, 1 - det(s) / det(s[:3, :3]) / det(s[3:, 3:]))
    assert_allclose(result.rho3, np.trace(c @ rest) / np.trace(rest))
    first, k2 = mv.canonical_correlations(x, y, rank=1), max(np.linalg.eigvals(c).real)
    assert_allclose([first.rho1, first.rho2, first.rho3], [k2 / 2, k2, k2 / (2 - k2)])


def test_identical_data(draw):
    x = draw(3, 20)
    same = mv.canonical_correlations(x, x)
    assert_allclose([same.rho1, same.rho2, same.rho3, same.pvalue], [1, 1, 1, 0], atol=1e-9)
    assert_allclose(mv.equal_covariances(x, x), [0, 1], atol=1e-9)
    assert_allclose(mv.wilks_lambda(x, x), [1, 1])


def test_divergence_and_discriminant(draw):
    r0, r1 = np.cov(draw(3, 20)), np.cov(draw(3, 20))
    real = np.isrealobj(r0)
    modes = mv.j_divergence(r0, r1, real=real)
    assert_allclose(modes.divergence, np.trace((r1 - r0) @ (inv(r0) - inv(r1))) / (1 + real))
    u = modes.weights
    assert_allclose(u.conj().T @ r0 @ u, np.eye(3), atol=1e-9)
    assert_allclose(u.conj().T @ r1 @ u, np.diag(modes.ratios), atol=1e-8)
    beam = mv.linear_discriminant(r0, r1, real=real)
    extremes = linalg.eigvalsh(r1, r0)[[0, -1]]
    assert_allclose(beam.divergence, max(extremes + 1 / extremes - 2) / (1 + real))
    x = linalg.sqrtm(3 * r1) * (1 if real else 1j)  # three snapshots whose covariance is r1
    assert_allclose(beam.test(x).statistic, beam.ratio)


def test_transforms(draw):
    x, other = draw(4, 30), np.cov(draw(4, 30))
    white = mv.mahalanobis_transform(x)
    assert_allclose(np.cov(white.data), np.eye(4), atol=1e-9)
    assert_allclose(white.matrix, linalg.fractional_matrix_power(np.cov(x), -0.5))
    known = mv.mahalanobis_transform(x, other, remove_mean=False)
    assert_allclose(known.distances**2, np.diag(x.conj().T @ inv(other) @ x))
    pca = mv.principal_components(x)
    assert_allclose(pca.variances, linalg.svdvals(np.cov(x)))
    assert_allclose(np.cov(pca.data), np.diag(pca.variances), atol=1e-9)
    assert_allclose(pca.axes @ pca.data + pca.mean[:, None], x)
    assert_allclose(
        mv.effective_rank(x @ x.conj().T).rank, (linalg.norm(x) / linalg.norm(x, 2)) ** 2
    )


@quick
@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(2, 30))
def test_results_ignore_mixing_gains_and_a_common_offset(seed, p, spare):
    rng = np.random.default_rng(seed)
    x, y = noise(rng, 2, p, 2 * p + spare)
    mix = 10 ** rng.uniform(-6, 6, (p, 1)) * (np.eye(p) + noise(rng, p, p) / (4 * p))
    for test in (mv.wilks_lambda, mv.hotelling_t2, mv.equal_covariances, mv.roy_root):
        assert_allclose(test(mix @ (x + 3), mix @ (y + 3)), test(x, y), rtol=1e-6)


@quick
@given(st.integers(0, 2**32), st.integers(1, 6), st.integers(1, 6))
def test_effective_rank_is_between_one_and_the_rank(seed, p, n):
    x = noise(np.random.default_rng(seed), p, n)
    assert 1 <= mv.effective_rank(x @ x.conj().T).rank <= min(p, n) + 1e-9


X = noise(np.random.default_rng(0), 3, 20)
EYE = np.eye(3)


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: mv.hotelling_t2(X.T), ValueError, r"x: .*\(20, 3\).*at least 21.*transposed"),
        (lambda: mv.wilks_lambda(X.T, X.T), ValueError, "groups: .*transposed"),
        (lambda: mv.principal_components(X.T), ValueError, "x: .*transposed"),
        (lambda: mv.canonical_correlations(X.T, X.T), ValueError, "x and y: .*transposed"),
        (lambda: mv.equal_covariances(X, X[:, :3]), ValueError, r"groups\[1\]: .*at least 4"),
        (lambda: mv.roy_root(X[:, :1], X), ValueError, "x: .*at least 2"),
        (lambda: mv.wilks_lambda([X, X]), ValueError, "groups has 1 .*2 or more"),
        (lambda: mv.roy_root(X, X * np.nan), ValueError, "reference contains .*nan"),
        (lambda: mv.roy_root(X, X[:2]), ValueError, r"reference has shape \(2, 20\)"),
        (lambda: mv.roy_root(X, X.real), TypeError, "reference is float64"),
        (lambda: mv.hotelling_t2(X.real + 0j), ValueError, "x is complex .*real dtype"),
        (lambda: mv.hotelling_t2("iq"), TypeError, "x has dtype"),
        (lambda: mv.hotelling_t2([]), ValueError, r"x has shape \(0,\)"),
        (lambda: mv.hotelling_t2([0.1] * 7), ValueError, "channel 0 has power 0"),
        (lambda: mv.hotelling_t2(X, mean=[1, 2]), ValueError, r"mean has shape \(2,\)"),
        (lambda: mv.hotelling_t2(X.real, mean=1j), TypeError, "mean is 1j"),
        (lambda: mv.equal_covariances(X, X[[0, 1, 1]]), ValueError, r"\[1\] is singular: rank 2"),
        (lambda: mv.canonical_correlations(X, X[:, 1:]), ValueError, "same snapshots"),
        (lambda: mv.canonical_correlations(X, X, rank=4), ValueError, "rank is 4.*1 to 3"),
        (lambda: mv.canonical_correlations(X, X, rank=1.5), TypeError, "rank is 1.5"),
        (lambda: mv.j_divergence(EYE, np.ones((3, 3))), ValueError, "r1 is singular"),
        (lambda: mv.j_divergence(EYE, np.eye(2)), ValueError, r"r1 .*must be \(3, 3\)"),
        (lambda: mv.j_divergence(EYE, np.cov(X), real=True), ValueError, "r1 has imaginary"),
        (lambda: mv.linear_discriminant(EYE, EYE).test(X.T), ValueError, r"\(3, snapshots\)"),
        (lambda: mv.linear_discriminant(EYE, np.cov(X)).test(X.real), TypeError, "x is float64"),
        (lambda: mv.effective_rank(X), ValueError, "covariance has shape .*square"),
        (lambda: mv.effective_rank(X[:, :3]), ValueError, "covariance .*Hermitian"),
        (lambda: mv.effective_rank(-EYE), ValueError, "covariance .*semidefinite"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("name", [name for name in mv.__all__ if name.islower()])
def test_docstring_example(name):
    (example,) = doctest.DocTestFinder().find(getattr(mv, name), globs={"np": np, **vars(mv)})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_manual_example(capsys):
    page = (Path(__file__).parents[2] / "docs/multivariate.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"print.*# (\w+)", code)
