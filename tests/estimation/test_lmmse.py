# SPDX-License-Identifier: GPL-3.0-or-later
import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import noise
from hypothesis import given
from hypothesis import strategies as st
from support import quick

STORED = Path(__file__).with_name("lmmse_model_v1.json")
SIGNAL, JAMMER = np.exp(1j * np.pi * np.outer(np.sin(np.radians([10, -25])), np.arange(4)))


def draw(rng, real, *shape):
    values = noise(rng, *shape).astype(complex)
    return values.real * np.sqrt(2) if real else values


@quick
@given(st.integers(0, 99), st.integers(1, 4), st.integers(1, 7), st.integers(1, 9), st.booleans())
def test_the_gain_is_least_squares_at_any_rank_and_in_any_units(seed, k, p, causes, real):
    rng = np.random.default_rng(seed)
    x, y = draw(rng, real, k, causes), draw(rng, real, p, causes)
    best = np.linalg.lstsq(y.T, x.T, rcond=None)[0].T @ y
    y = y * 10.0 ** rng.integers(-9, 9, (p, 1))
    model = covsense.lmmse(x @ y.conj().T, y @ y.conj().T, x @ x.conj().T)
    np.testing.assert_allclose(model.gain @ y, best, atol=1e-7)
    np.testing.assert_allclose(model.error_covariance, (x - best) @ (x - best).conj().T, atol=1e-7)


def test_stacked_sensors_add_their_information(rng):
    responses, mean = [draw(rng, False, 3, 2), draw(rng, False, 1, 2)], np.array([1, 2j])
    model = covsense.lmmse_from_sensors(np.eye(2), responses, [np.eye(3) / 2, 4], mean)
    information = np.eye(2) + sum(
        h.conj().T @ h / n for h, n in zip(responses, (0.5, 4), strict=True)
    )
    np.testing.assert_allclose(model.error_covariance, np.linalg.inv(information), atol=1e-12)
    np.testing.assert_allclose(model.gain @ np.vstack(responses) @ mean + model.offset, mean)


def test_a_fit_matches_regression_and_skips_bad_samples(rng):
    y = draw(rng, False, 3, 20_000) + 1e6
    x = draw(rng, False, 2, 3) @ y + 5 + 0.1 * draw(rng, False, 2, 20_000)
    expected = np.linalg.lstsq(np.vstack([y - 1e6, np.ones(20_000)]).T[1:], x.T[1:], rcond=None)[
        0
    ].T
    y[1, 0] = np.nan
    model = covsense.fit_lmmse(x, y)
    np.testing.assert_allclose(model.gain, expected[:, :3], atol=1e-8)
    np.testing.assert_allclose(model.offset + model.gain.sum(axis=1) * 1e6, expected[:, 3])
    np.testing.assert_allclose(model.error_covariance, 0.01 * np.eye(2), atol=4e-4)


@pytest.mark.parametrize("real", [False, True])
def test_applying_is_the_product_however_it_is_cut(simd_target, rng, real):
    for outputs, inputs in ((1, 1), (1, 4), (2, 3), (3, 16), (7, 5), (9, 70)):
        model = covsense.LmmseModel(draw(rng, real, outputs, inputs), draw(rng, real, outputs))
        y = draw(rng, real, inputs, 1031)
        y[0, 40] = np.nan
        whole = model.apply(y)
        np.testing.assert_allclose(whole, model.gain @ y + model.offset[:, None], atol=2e-5)
        pieces = [model.apply(each) for each in np.split(y, [0, 1, 32, 64, 129], axis=1)]
        np.testing.assert_array_equal(np.hstack(pieces), whole)


def test_applying_writes_only_to_a_fitting_array(rng):
    model, y, out = covsense.LmmseModel([[0, 1j], [2, 0]]), noise(rng, 2, 99), noise(rng, 2, 99)
    assert model.apply(y, out) is out
    np.testing.assert_array_equal(out, [1j * y[1], 2 * y[0]])
    for unfit in (y, out[:, 1:], out.astype(complex), np.asfortranarray(out)):
        with pytest.raises(ValueError):
            model.apply(y, unfit)


def captures(rng, count, jammer_db, signal=1.0):
    def heard():
        return np.outer(JAMMER, 10 ** (jammer_db / 20) * noise(rng, count)) + 0.3 * noise(
            rng, 4, count
        )

    qpsk = np.exp(0.5j * np.pi * rng.integers(4, size=count))
    return heard() + 3, heard() + 3 + np.outer(SIGNAL, signal * qpsk), qpsk


@pytest.mark.parametrize("jammer_db", [0, 20, 70])
def test_two_captures_give_the_optimal_sinr(rng, jammer_db):
    alone, mixed, qpsk = captures(rng, 1000, jammer_db)
    interference = 10 ** (jammer_db / 10) * np.outer(JAMMER, JAMMER.conj()) + 0.09 * np.eye(4)
    best = (SIGNAL.conj() @ np.linalg.solve(interference, SIGNAL)).real
    model = covsense.learn_lmmse(alone, mixed)
    w = model.gain[0]
    assert 10 * np.log10(best * (w @ interference @ w.conj()).real / abs(w @ SIGNAL) ** 2) < 0.1
    estimate = model.apply(mixed)[0] * np.exp(-1j * np.angle(w @ SIGNAL))
    assert np.mean(abs(estimate - qpsk) ** 2) == pytest.approx(1 / (1 + best), rel=0.15)
    assert model.error_covariance[0, 0].real == pytest.approx(1 / (1 + best), rel=0.15)


def test_captures_may_be_files(rng, tmp_path):
    alone, mixed, _ = captures(rng, 40_000, 20)
    for name, samples in (("alone", alone), ("mixed", mixed)):
        np.save(tmp_path / name, samples.astype(np.complex64))
    model = covsense.learn_lmmse(tmp_path / "alone.npy", str(tmp_path / "mixed.npy"))
    np.testing.assert_allclose(model.gain, covsense.learn_lmmse(alone, mixed).gain, atol=1e-4)


@pytest.mark.parametrize("real", [False, True])
def test_a_reference_gives_the_wiener_filter_for_that_antenna(rng, real):
    a, b = draw(rng, real, 5, 2), draw(rng, real, 5, 9)
    wanted, alone = a @ a.conj().T, b @ b.conj().T
    model = covsense.lmmse_from_covariances(alone, alone + wanted, signals=2, reference=3)
    expected = covsense.lmmse(wanted[3], alone + wanted, wanted[3, 3])
    np.testing.assert_allclose(model.gain, expected.gain, atol=1e-10)
    np.testing.assert_allclose(model.error_covariance, expected.error_covariance, atol=1e-10)


def test_a_dead_antenna_and_no_noise_are_no_obstacle():
    live = np.array([0, 1, 1, 1])
    alone = np.outer(JAMMER * live, JAMMER.conj() * live)
    model = covsense.lmmse_from_covariances(
        alone, alone + np.outer(SIGNAL * live, SIGNAL.conj() * live)
    )
    np.testing.assert_allclose(
        abs(model.gain @ np.transpose([SIGNAL, JAMMER])), [[1, 0]], atol=1e-9
    )


def test_the_phase_continues_from_model_to_model(rng):
    model, phases = None, []
    for _ in range(20):
        alone, mixed = (np.cov(each) for each in captures(rng, 500, 30)[:2])
        model = covsense.lmmse_from_covariances(alone, mixed, previous=model)
        phases.append(model.gain[0] @ SIGNAL)
    assert abs(np.angle(np.divide(phases[1:], phases[:-1]))).max() < 0.1


@pytest.mark.parametrize("count", [16, 100, 3000])
def test_sampling_error_is_not_learned_as_a_signal(rng, count):
    for _ in range(30):
        with pytest.raises(ValueError, match="no signal"):
            covsense.learn_lmmse(*captures(rng, count, 20, signal=0)[:2])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: covsense.lmmse([1, 1], np.eye(3)), "cov_xy has shape"),
        (lambda: covsense.lmmse([1, 1], [[1, 2], [2, 1]]), "cov_y must be Hermitian and positive"),
        (lambda: covsense.lmmse([2, 0], np.eye(2), 1), "cov_xy is not possible"),
        (lambda: covsense.lmmse([1, np.nan], np.eye(2)), "cov_xy contains nan"),
        (lambda: covsense.lmmse([1, 0], np.eye(2), mean_y=[1, 2, 3]), "mean_y"),
        (lambda: covsense.fit_lmmse(np.ones(3), np.eye(3)), "at least 5"),
        (lambda: covsense.learn_lmmse(np.ones((99, 4)), np.ones((99, 4))), "transpose"),
        (lambda: covsense.lmmse_from_covariances(2 * np.eye(2), np.eye(2)), "swapped"),
        (lambda: covsense.LmmseModel([1, 1]).apply(np.ones((9, 2))), "transpose"),
        (lambda: covsense.LmmseModel([1e50]).apply([1]), "single precision"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_version_1_loads_and_saves(tmp_path):
    model = covsense.LmmseModel.load(STORED)
    assert model.apply([[2], [4]]).tolist() == [[2 + 1j]]
    assert model.error_covariance.tolist() == [[0.125]]
    model.save(tmp_path / "copy.json")
    assert json.loads((tmp_path / "copy.json").read_text()) == json.loads(STORED.read_text())


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=8,
)


@quick
@given(JUNK, st.integers(0, 150), st.binary(max_size=3))
def test_a_damaged_file_loads_or_is_refused_by_name(tmp_path_factory, junk, place, bytes_):
    path, sound = tmp_path_factory.getbasetemp() / "damaged.json", STORED.read_bytes()
    fields = json.loads(sound)
    versions = [
        json.dumps(fields | {key: value}).encode()
        for key in fields
        for value in (junk, [[[junk, 0]]])
    ]
    for data in (*versions, sound[:place], sound[:place] + bytes_ + sound[place + 1 :]):
        path.write_bytes(data)
        try:
            model = covsense.LmmseModel.load(path)
        except ValueError as error:
            assert "damaged.json is not a usable lmmse model" in str(error)
        else:
            assert np.isfinite(model.gain).all() and model.offset.shape == (model.outputs,)
