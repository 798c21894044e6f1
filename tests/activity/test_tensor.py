# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio.covsense.activity.estimate import estimate_activity
from gnuradio.covsense.activity.tensor import decompose_slices, learn_by_tensor, learning
from gnuradio.covsense.activity.tensor.grouping import group_slots
from gnuradio.covsense.simulation.packets import Transmitter, packet_scene
from gnuradio.covsense.simulation.signals import noise
from scipy.signal import welch

SLOT = 2048
STATES = (np.arange(1, 8)[:, None] >> np.arange(3)) % 2 == 1
STRENGTHS = ([-9, 5, -3], [-8, 4], [-6])


def planted(states=STATES, deviation=0.02):
    """Slices, and their blocks of ranks 3, 2 and 1."""
    rng = np.random.default_rng(0)
    bases = [np.linalg.qr(rng.random((32, len(each))))[0] for each in STRENGTHS]
    blocks = np.array([f * each @ f.T for f, each in zip(bases, STRENGTHS, strict=True)])
    errors = rng.normal(0, deviation / 2**0.5, (len(states), 32, 32))
    return np.tensordot(states, blocks, 1) + errors + errors.transpose(0, 2, 1), blocks


@pytest.mark.parametrize("deviation", [0, 0.02])
@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_finds_planted_count_ranks_activity_and_blocks(scale, deviation):
    slices, blocks = planted(deviation=deviation)
    found = decompose_slices(slices * scale)
    order = np.argsort(found.ranks)[::-1]
    assert sorted(found.ranks) == [1, 2, 3]
    assert np.array_equal(found.activity[:, order], STATES)
    assert np.std(found.blocks[order] / scale - blocks) < 0.3 * deviation + 1e-6
    assert np.allclose(np.linalg.norm(found.factors, axis=0), 1)
    assert found.misfit == pytest.approx(float(deviation > 0), abs=0.2)


def test_rank_finds_a_transmitter_that_is_never_alone():
    states = STATES[[0, 1, 2, 4]]
    found = decompose_slices(planted(states)[0])
    assert np.array_equal(found.activity[:, np.argsort(found.ranks)[::-1]], states)


def test_count_ranks_and_weight_can_be_fixed():
    slices, _ = planted()
    found = decompose_slices(slices, ranks=[2, 1, 3])
    assert found.ranks == (2, 1, 3)
    assert np.array_equal(found.activity, STATES[:, [1, 2, 0]])
    assert decompose_slices(slices, ranks=4).ranks == (4, 4, 4)
    assert [len(decompose_slices(slices, count).ranks) for count in (0, 2)] == [0, 2]
    assert decompose_slices(slices, weight=1e4).ranks == (1, 1, 1)
    assert decompose_slices(slices, weight=0).ranks == (8, 8, 8)


@pytest.mark.parametrize("deviation", [0, 1])
def test_slices_of_noise_hold_nobody(deviation):
    found = decompose_slices(planted(STATES & False, deviation)[0])
    assert found.activity.shape == (7, 0)


@pytest.mark.parametrize(
    "settings",
    [
        {"count": 9},
        {"count": 1.5},
        {"ranks": 0},
        {"ranks": [1, 33]},
        {"ranks": [1, 2], "count": 3},
        {"weight": -1},
        {"weight": np.nan},
        {"noise": np.zeros((7, 32))},
        {"slices": np.ones((3, 4, 5))},
        {"slices": np.full((3, 4, 4), np.nan)},
    ],
)
def test_refuses_bad_arguments(settings):
    with pytest.raises(ValueError, match=f"^{next(iter(settings))}"):
        decompose_slices(**{"slices": planted()[0], **settings})


def test_groups_hold_one_state_each_and_no_edges():
    share = np.tile(np.repeat([0, 0.4, 1, 0.1], [20, 1, 10, 1]), 4)
    power = 1 + 30 * np.outer(share, np.arange(64) < 20)
    groups = group_slots(power * np.random.default_rng(0).gamma(60, 1 / 60, power.shape))
    assert [set(share[group]) for group in groups] == [{0}, {1}]
    assert sum(map(len, groups)) > 95


@pytest.fixture(scope="module")
def scene():
    return packet_scene(np.random.default_rng(0))


def assert_right(scene, found):
    share = scene.on.reshape(len(scene.on), -1, SLOT).mean(axis=2)
    steady = (share % 1 == 0).all(axis=0)
    assert len(found.active) == len(share)
    for truth, wave in zip(share[:, steady], scene.waves, strict=True):
        (match,) = np.flatnonzero((found.active[:, steady] == truth).all(axis=1))
        spectrum = np.fft.fftshift(welch(wave, nperseg=64, detrend=False, return_onesided=False)[1])
        assert np.linalg.norm(found.spectra[match] - spectrum) < 0.05 * np.linalg.norm(spectrum)


@pytest.mark.parametrize("settings", [{}, {"count": 3, "weight": 30}, {"ranks": (4, 4, 3)}])
def test_separates_fsk_gmsk_and_qpsk(scene, settings):
    assert_right(scene, estimate_activity(scene.samples, method="tensor", **settings))


def test_separates_linear_modulations_in_256_slots():
    radios = [Transmitter("qpsk", 4, -0.05), Transmitter("qam16", 3, 0.05)]
    scene = packet_scene(np.random.default_rng(1), radios, 256 * SLOT)
    assert_right(scene, estimate_activity(scene.samples, method="tensor"))


def test_without_its_slices_it_finds_nobody(scene, monkeypatch):
    monkeypatch.setattr(learning, "trispectrum_slice", lambda *_: np.zeros((32, 32)))
    assert not len(learn_by_tensor(scene.samples).spectra)


@pytest.mark.parametrize("scale", [1, 2.0**-40, 2.0**40])
def test_repeats_at_any_scale(scene, scale):
    scaled, plain = (learn_by_tensor(scene.samples * each).spectra for each in (scale, 1))
    assert np.allclose(scaled / scale**2, plain, atol=1e-3)


def test_skips_bad_slots(scene):
    x = scene.samples.copy()
    x[::50_000], x[100 * SLOT : 110 * SLOT] = np.nan, 0
    signatures = learn_by_tensor(x)
    assert_right(scene, estimate_activity(scene.samples, signatures=signatures))


@pytest.mark.parametrize("slots", [0, 1, 7, 64, 512])
def test_finds_nobody_in_noise_or_silence(slots):
    x = noise(np.random.default_rng(slots), slots * SLOT + 1)
    for samples in (x, np.convolve(x, [1, 0.9]) + 3, 0 * x):
        assert learn_by_tensor(samples).spectra.shape == (0, 64)
