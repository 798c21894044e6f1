# SPDX-License-Identifier: GPL-3.0-or-later
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense import Mixture, design_measurements, measurement_error
from gnuradio.covsense.estimation import group_lasso
from gnuradio.covsense.estimation.mixture import gaussian
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats
from support import quick

both_kinds = pytest.mark.parametrize("real", [False, True])


def models(real, size=12, count=3, rank=2):
    return [Mixture.random(size, count, rank, real, seed) for seed in (1, 2)]


def trial(rng, matrix, signal, clutter, count, noise=1):
    x = signal.draw(count, rng)
    w = gaussian(rng, (len(matrix), count), np.isrealobj(x))
    return x, matrix @ (x + clutter.draw(count, rng)) + np.sqrt(noise) * w


@both_kinds
@pytest.mark.parametrize(("clutter_power", "energy"), [(1, 3), (1, 1e3), (1e6, 100)])
def test_the_design_is_certified_optimal(real, clutter_power, energy):
    """The error is convex in A^H A, so its slope there bounds what any other matrix could gain."""
    signal, clutter = (each.covariance for each in models(real))
    clutter = clutter * clutter_power
    a = design_measurements(signal, clutter, rows=12, energy=energy)
    gram = a.conj().T @ a
    n = np.linalg.solve(np.eye(12) + (signal + clutter) @ gram, signal)
    slope = n @ n.conj().T
    possible = energy * np.linalg.eigvalsh(slope)[-1] - np.trace(slope @ gram).real
    assert possible < 2e-3 * measurement_error(a, signal, clutter)
    assert np.isrealobj(a) == real


@quick
@given(st.integers(0, 99), st.integers(1, 5), st.integers(1, 5), st.integers(-4, 8), st.booleans())
def test_no_baseline_beats_the_design(seed, rows, rank, decades, real):
    rng = np.random.default_rng(seed)
    signal, clutter = (
        Mixture([gaussian(rng, (5, rank), real)]),
        Mixture([gaussian(rng, (5, 2), real)]),
    )
    errors = []
    for method in covsense.DESIGN_METHODS:
        a = design_measurements(signal, clutter, rows=rows, energy=10.0**decades, method=method)
        assert a.shape == (rows, 5) and np.sum(abs(a) ** 2) == pytest.approx(10.0**decades)
        errors.append(measurement_error(a, signal, clutter))
    assert errors[0] <= min(errors) * (1 + 1e-5)


def test_the_baselines_follow_their_definitions():
    a = design_measurements(np.diag([1, 0.5, 0.1]), rows=3, energy=5, method="water_filling")
    np.testing.assert_allclose(np.diag(a.T @ a), [3, 2, 0], atol=1e-12)  # up to the level 4
    a = design_measurements(
        np.diag([1, 0]), np.diag([0, 0.5]), rows=2, energy=5, method="clutter_as_signal"
    )
    np.testing.assert_allclose(np.diag(a.T @ a), [3, 2])

    signal, clutter = (each.covariance + 0.01 * np.eye(12) for each in models(False))
    white = np.linalg.inv(linalg.sqrtm(signal + clutter).astype(complex))
    u, s, vh = np.linalg.svd(signal @ white)
    wiener = (u[:, :4] * s[:4]) @ vh[:4] @ white
    a = design_measurements(
        signal, clutter, rows=4, energy=np.sum(abs(wiener) ** 2), method="low_rank_wiener"
    )
    np.testing.assert_allclose(a.conj().T @ a, wiener.conj().T @ wiener, atol=1e-10)


@both_kinds
def test_the_predicted_error_is_measured_in_any_units(rng, real):
    signal, clutter = models(real)
    a = design_measurements(signal, clutter, rows=5, energy=1e-7, noise=1e-9)
    predicted = measurement_error(a, signal, clutter, noise=1e-9)
    x, y = trial(rng, a, signal, clutter, 20_000, noise=1e-9)
    error = covsense.recover(y, a, signal, clutter, noise=1e-9) - x
    assert np.sum(abs(error) ** 2) / 20_000 == pytest.approx(predicted, rel=0.03)
    plain = design_measurements(signal, clutter, rows=5, energy=100)
    assert measurement_error(plain, signal, clutter) == pytest.approx(predicted, rel=1e-4)


@both_kinds
def test_the_posterior_mean_is_bayes_rule(rng, real):
    signal = Mixture([gaussian(rng, (6, rank), real) for rank in (1, 3, 2)], [1, 2, 5])
    clutter = Mixture([np.zeros((6, 1)), gaussian(rng, (6, 2), real)], [3, 1])
    a = gaussian(rng, (4, 6), real)
    y = trial(rng, a, signal, clutter, 70, noise=2)[1]
    total = mass = 0
    for p, dx in zip(signal.weights, signal.factors, strict=True):
        for q, dc in zip(clutter.weights, clutter.factors, strict=True):
            cov = a @ (dx @ dx.conj().T + dc @ dc.conj().T) @ a.conj().T + 2 * np.eye(4)
            parts = np.block([[cov.real, -cov.imag], [cov.imag, cov.real]]) / 2
            law, values = (cov, y) if real else (parts, np.vstack([y.real, y.imag]))
            weight = p * q * stats.multivariate_normal(cov=law).pdf(values.T)
            total, mass = (
                total + weight * (dx @ (a @ dx).conj().T @ np.linalg.solve(cov, y)),
                mass + weight,
            )
    found = covsense.recover(y, a, signal, clutter, "posterior_mean", noise=2)
    np.testing.assert_allclose(found, total / mass, atol=1e-10)


@both_kinds
def test_the_group_lasso_meets_its_optimality_conditions(simd_target, rng, real):
    # With an invertible dictionary and no clutter, the estimate shows the coefficients.
    dictionary, edges, weight = gaussian(rng, (14, 14), real), [1, 3, 6], 30
    signal, a = Mixture(np.hsplit(dictionary, edges)), gaussian(rng, (7, 14), real)
    y = a @ signal.draw(21, rng)
    recovery = covsense.Recovery(a, signal, method="group_lasso", weight=weight, tolerance=1e-12)
    x = recovery(y)
    slopes = 2 * (a @ dictionary).conj().T @ (y - a @ x) / weight
    for part, slope in zip(
        np.split(np.linalg.solve(dictionary, x), edges), np.split(slopes, edges), strict=True
    ):
        norms = np.linalg.norm(part, axis=0)
        on = norms > 1e-9
        np.testing.assert_allclose(slope[:, on], part[:, on] / norms[on], atol=1e-4)
        assert (np.linalg.norm(slope, axis=0) < 1 + 1e-6).all() and 0 < on.sum() < 21
    np.testing.assert_allclose(recovery(y[:, 13]), x[:, 13], atol=1e-13)


@both_kinds
def test_the_chosen_weight_is_nearly_the_best_and_the_methods_rank(rng, real):
    signal, clutter = models(real, 40, 6, 2)
    a = design_measurements(signal, clutter, rows=12, energy=3e3)
    x, y = trial(rng, a, signal, clutter, 400)

    def error_db(method, **settings):
        return 10 * np.log10(
            np.var(covsense.recover(y, a, signal, clutter, method, **settings) - x)
        )

    lasso = error_db("group_lasso")
    assert lasso < min(error_db("group_lasso", weight=w) for w in np.geomspace(1, 100, 9)) + 0.2
    assert error_db("posterior_mean") + 2 < lasso < error_db("lmmse") - 2


@pytest.mark.parametrize("method", covsense.RECOVERY_METHODS)
def test_a_bad_vector_spoils_only_itself(rng, method):
    signal, clutter = models(False)
    a = design_measurements(signal, clutter, rows=5, energy=100)
    recovery, y = (
        covsense.Recovery(a, signal, clutter, method),
        trial(rng, a, signal, clutter, 20)[1],
    )
    expected = recovery(y)
    y[0, 3], y[2, 9], y[:, 11] = np.nan, np.inf, 0
    expected[:, [3, 9]], expected[:, 11] = np.nan, 0
    np.testing.assert_allclose(recovery(y), expected, atol=1e-12)
    assert recovery(y[:, :0]).shape == (12, 0)


def test_stopping_short_is_reported(rng, monkeypatch):
    monkeypatch.setattr(group_lasso, "_MOST_SWEEPS", 8)
    with pytest.warns(RuntimeWarning, match="3 vector"):
        covsense.recover(
            np.ones((5, 3)), rng.random((5, 12)), *models(True), "group_lasso", weight=1e-3
        )


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: design_measurements(np.eye(3), rows=4, energy=1), "rows=4"),
        (lambda: design_measurements(np.eye(3), rows=2, energy=0), "energy=0"),
        (
            lambda: design_measurements(np.eye(3), np.eye(4), rows=2, energy=1),
            "clutter_cov has size",
        ),
        (lambda: design_measurements(np.zeros((3, 3)), rows=2, energy=1), "signal_cov is zero"),
        (lambda: design_measurements(np.eye(1025), rows=2, energy=1), "1 to 1024"),
        (lambda: design_measurements(np.eye(3), rows=2, energy=1, method="best"), "one of optimal"),
        (lambda: Mixture([np.eye(2), np.eye(3)]), "one size"),
        (lambda: Mixture([np.eye(2), np.eye(2)], [1, -1]), "weights"),
        (lambda: covsense.recover(np.ones((9, 2)), np.eye(2), np.eye(2)), "transpose"),
        (lambda: covsense.Recovery(np.eye(2), np.eye(3)), "3 columns"),
        (
            lambda: covsense.Recovery(
                np.eye(9), *[Mixture([np.eye(9)] * 999)] * 2, "posterior_mean"
            ),
            "too many",
        ),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_the_example_prints_each_methods_snr(tmp_path):
    example = Path(__file__).parents[2] / "examples" / "measure_recover.grc"
    subprocess.run(["grcc", "-o", tmp_path, example], check=True, capture_output=True, timeout=120)
    printed = subprocess.check_output(
        [sys.executable, tmp_path / "measure_recover.py"], text=True, timeout=120
    )
    lmmse, lasso, posterior = (
        float(line.split()[1]) for line in printed.splitlines() if "SNR" in line
    )
    assert 5 < lmmse < lasso - 2 < posterior - 4


def test_a_mixture_of_covariances_draws_from_their_weighted_mean():
    mixture = Mixture.from_covariances([np.diag([4.0, 0]), np.diag([0, 8.0])], weights=[3, 1])
    drawn = mixture.draw(20_000, seed=0)
    np.testing.assert_allclose(np.cov(drawn), np.diag([3, 2]), atol=0.2)
    assert (np.abs(drawn).min(axis=0) < 1e-9).all()
