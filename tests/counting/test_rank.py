# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense._native import native
from gnuradio.covsense.simulation import noise
from hypothesis import given
from hypothesis import strategies as st
from support import quick


def eigenvalues(rng, size, snapshots, powers=(), real=False):
    x = (
        rng.standard_normal((size, snapshots))
        if real
        else noise(rng, size, snapshots).astype(complex)
    )
    x[: len(powers)] *= np.sqrt(1 + np.array(powers))[:, None]
    return np.linalg.eigvalsh(x @ x.conj().T / snapshots)


# The tabulated percentiles of the Tracy-Widom laws.
@pytest.mark.parametrize(
    ("alpha", "real", "complex_"),
    [
        (0.1, 0.45014, -0.59685),
        (0.05, 0.97932, -0.23247),
        (0.01, 2.02345, 0.47764),
        (1e-4, 4.35942, 2.03469),
    ],
)
def test_tracy_widom_quantiles_are_exact(alpha, real, complex_):
    assert native.tracy_widom_quantile(alpha, True) == pytest.approx(real, abs=2e-5)
    assert native.tracy_widom_quantile(alpha, False) == pytest.approx(complex_, abs=2e-5)


def test_the_far_tail_meets_its_asymptote():
    s = native.tracy_widom_quantile(1e-25, False)
    assert np.exp(-4 / 3 * s**1.5) / (16 * np.pi * s**1.5) == pytest.approx(1e-25, rel=0.05, abs=0)


@pytest.mark.parametrize("real", [False, True])
def test_kn_is_unbiased_with_fewer_snapshots_than_channels(rng, real):
    found = [
        covsense.estimate_rank(eigenvalues(rng, 64, 16, (200, 50), real), 16, "kn", 0.005, real)
        for _ in range(200)
    ]
    assert np.mean([each.rank == 2 for each in found]) > 0.95
    assert np.mean([each.noise_variance for each in found]) == pytest.approx(1, abs=0.015)


@pytest.mark.parametrize("method", ["auto", "kn", "ratio", "mdl", "aic"])
def test_counts_reach_one_less_than_the_size_and_obey_limits(method):
    def rank(**limits):
        return covsense.estimate_rank([1, 20, 1000, 300], 1000, method, **limits).rank

    assert (rank(), rank(max_rank=1), rank(dynamic_range_db=10)) == (3, 1, 2)


@quick
@given(
    st.lists(st.floats(0.8, 1.6), min_size=2, max_size=8), st.integers(10, 3000), st.floats(-30, 30)
)
def test_mdl_and_aic_minimise_wax_and_kailaths_criteria_at_any_scale(values, n, exponent):
    p, ordered = len(values), np.sort(values)[::-1]
    for method, penalty in (("mdl", np.log(n) / 2), ("aic", 1)):
        scores = [
            -n * np.log(np.prod(ordered[k:] / ordered[k:].mean())) + penalty * k * (2 * p - k)
            for k in range(p)
        ]
        assert covsense.estimate_rank(np.array(values) * 10**exponent, n, method).rank == np.argmin(
            scores
        )


def test_a_matrix_lets_auto_allow_for_unequal_channels():
    assert covsense.estimate_rank(np.diag([1, 2, 4, 8.0]), 1000).rank == 0
    assert covsense.estimate_rank(np.diag([1, 2, 4, 8.0]) + 1, 1000, "factor").rank == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([3, -13, -15], 100), "not in dB"),
        (([1, np.nan], 100), "finite"),
        (([2, 1], 100, "factor"), "matrix"),
        (([2, 1, 0], 2, "mdl"), "snapshots=2"),
        (([2, 1], 100, "kn", 1), "alpha=1.*percent"),
        (([2, 1], 100, "music"), "auto, kn"),
        (([[1, 2], [0, 1]], 100), "Hermitian"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        covsense.estimate_rank(*arguments)
