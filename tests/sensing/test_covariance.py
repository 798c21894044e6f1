# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import noise
from hypothesis import given
from hypothesis import strategies as st
from support import covariance_by_definition, quick


def check(x, lags, window):
    found = covsense.sample_covariance(x, lags=lags, window=window)
    assert len(found) == x.shape[1] // window
    for k, matrix in enumerate(found):
        expected = covariance_by_definition(x[:, k * window : (k + 1) * window], lags)
        np.testing.assert_allclose(matrix, expected, atol=1e-5 * np.abs(expected).max())
        np.testing.assert_array_equal(matrix, matrix.conj().T)


@quick
@given(st.integers(1, 9), st.integers(1, 40), st.integers(8, 3000), st.booleans())
def test_any_geometry_matches_the_definition(channels, lags, snapshots, real):
    window = snapshots + lags - 1
    x = noise(np.random.default_rng(window), channels, 2 * window + 5) + 1
    check(x.real if real else x, lags, window)


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize(
    ("channels", "lags", "window"),
    [
        (1, 1, 1),
        (2, 1, 15),
        (7, 1, 3101),
        (64, 1, 99),
        (1, 13, 4099),
        (3, 5, 5),
        (1, 64, 1024),
        (1, 40, 2500),
        (1, 32, 140_000),
        (1, 513, 1500),
        (5, 40, 5000),
        (1, 128, 40_000),
    ],
)
def test_every_instruction_set_matches_the_definition(
    simd_target, rng, channels, lags, window, real
):
    x = noise(rng, channels, 2 * window)
    check(x.real if real else x, lags, window)


@quick
@given(
    st.integers(1, 50), st.sampled_from([{}, {"forgetting": 0.7}, {"segments": 3}]), st.booleans()
)
def test_hop_memory_and_dc_removal_match_their_definitions(hop, memory, remove_dc):
    x = noise(np.random.default_rng(hop), 2, 400) + 5
    windows = [x[:, start : start + 50] for start in range(0, 351, hop)]
    plain = [covariance_by_definition(w - remove_dc * w.mean(1, keepdims=True), 3) for w in windows]
    age = np.subtract.outer(np.arange(len(plain)), np.arange(len(plain)))
    weights = (
        memory["forgetting"] ** abs(age)
        if "forgetting" in memory
        else age < memory.get("segments", 1)
    )
    weights = np.tril(weights) / np.tril(weights).sum(1, keepdims=True)
    found = covsense.sample_covariance(x, 3, 50, hop=hop, remove_dc=remove_dc, **memory)
    np.testing.assert_allclose(found, np.tensordot(weights, plain, 1), rtol=1e-5, atol=1e-5)


def test_a_long_window_loses_no_accuracy(rng):
    check(noise(rng, 1, 3_000_000) + 30, 2, 3_000_000)


@pytest.mark.parametrize("memory", [{}, {"forgetting": 0.9}, {"segments": 2}])
def test_a_bad_sample_spoils_only_its_window(rng, memory):
    x = noise(rng, 300)
    x[[100, 199]] = np.nan
    finite = np.isfinite(covsense.sample_covariance(x, 4, 100, **memory)).all(axis=(1, 2))
    assert finite.tolist() == [True, False, True]


def test_any_memory_layout_and_number_type_is_read(rng):
    x = np.round(100 * noise(rng, 400, 3).real)
    for form in (x.T, x.T.astype(">f8"), x.T.astype(np.int16), x.T[::-1, ::2]):
        check(form, 2, 100)


@pytest.mark.parametrize(
    ("shape", "settings", "error", "words"),
    [
        (100, {"lags": 64, "window": 32}, ValueError, "lags=64"),
        (100, {"lags": 0}, ValueError, "lags=0"),
        (100, {"window": -1}, ValueError, "window=-1"),
        (100, {"window": 10.5}, TypeError, "window=10.5"),
        (100, {"windows": 10}, TypeError, "windows is not a setting"),
        ((64, 100), {"lags": 17}, ValueError, "at most 1024"),
        ((100, 4), {}, ValueError, "transpose"),
    ],
)
def test_bad_arguments_are_named(shape, settings, error, words):
    with pytest.raises(error, match=words):
        covsense.sample_covariance(np.ones(shape), **settings)
