# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio.covsense.activity.features import slot_spectra
from gnuradio.covsense.activity.learning import learn_signatures
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.packets import THREE_RADIOS, Transmitter, packet_scene
from scipy.optimize import linear_sum_assignment

SLOT = 2048


def scene_of(*radios, samples=2**19):
    return packet_scene(np.random.default_rng(3), radios, samples)


@pytest.fixture(scope="module")
def scene():
    return scene_of(*THREE_RADIOS)


def check(scene, x=None, accuracy=0.98):
    """Returns the signatures, and the row of each transmitter in them."""
    x = scene.samples if x is None else x
    signatures = learn_signatures(x)
    assert len(signatures.spectra) == len(scene.on)
    truth = scene.on.reshape(len(scene.on), -1, SLOT).mean(axis=2) >= 0.5
    errors = (truth[:, None] != signatures.decode(x)).mean(axis=2)
    match = linear_sum_assignment(errors)
    assert 1 - errors[match].mean() > accuracy
    return signatures, match[1]


def test_three_radios_and_their_spectra(scene):
    signatures, rows = check(scene)
    for wave, found in zip(scene.waves, signatures.spectra[rows], strict=True):
        spectrum = slot_spectra(wave).mean(axis=0)
        assert np.linalg.norm(found - spectrum) < 0.05 * np.linalg.norm(spectrum)
    np.testing.assert_allclose(signatures.floor, 1, atol=0.15)
    assert not signatures.crowded


@pytest.mark.parametrize("scale", [2.0**-30, 1.0, 2.0**20])
def test_the_scale_does_not_matter(scene, scale):
    np.testing.assert_allclose(
        learn_signatures(scale * scene.samples).spectra / scale**2,
        learn_signatures(scene.samples).spectra,
        rtol=1e-6,
    )


def test_bad_slots_are_skipped(scene):
    x = scene.samples.copy()
    x[::100_000], x[5 * SLOT : 7 * SLOT] = np.nan, 0
    check(scene, x, 0.96)


@pytest.mark.parametrize("x", [np.zeros(0), np.zeros(2**15), np.arange(3 * SLOT)])
def test_too_little_to_learn_from(x):
    assert learn_signatures(x).spectra.shape == (0, 64)


def test_dc_and_a_spur_are_not_transmitters():
    quiet = scene_of().samples
    x = quiet + 2 + 0.4 * np.exp(1.3j * np.arange(len(quiet)))
    assert len(learn_signatures(x).spectra) == 0


def test_on_off_keying_and_fsk_are_one_transmitter_each():
    check(scene_of(Transmitter("ook", 100, 0.2), Transmitter("fsk", 16, -0.1)))


def test_levels_that_change_from_packet_to_packet(scene):
    packets = np.cumsum(np.diff(scene.on, prepend=False), axis=1)
    levels = 10 ** (np.random.default_rng(0).normal(0, 2, packets.max() + 1) / 20)
    x = scene.samples + ((levels[packets] - 1) * scene.on * scene.waves).sum(axis=0)
    assert check(scene, x)[0].free_gains


def test_equal_spectra_are_told_apart_by_modulation():
    twins = (Transmitter(kind, 4, 0.1, echo=0) for kind in ("qpsk", "gaussian"))
    assert len(check(scene_of(*twins), accuracy=0.97)[0].splits) == 1


def test_a_transmitter_that_is_always_on():
    signatures, rows = check(scene_of(THREE_RADIOS[0], Transmitter("qpsk", 3, duty=1)))
    assert signatures.always_on[rows].tolist() == [False, True]


def test_a_ninth_transmitter_is_reported():
    radios = (Transmitter("qpsk", 16, 0.1 * k - 0.41, duty=0.15) for k in range(9))
    signatures = learn_signatures(scene_of(*radios, samples=2**20).samples)
    assert signatures.crowded
    assert len(signatures.spectra) == 8


def test_the_product_of_clipping_is_no_transmitter():
    radios = (Transmitter("qpsk", 64, frequency, duty=0.2) for frequency in (0.07, -0.37))
    scene = scene_of(*radios)
    x = scene.samples + 30 * (scene.on * scene.waves).sum(axis=0)
    check(scene, np.clip(x.view(x.real.dtype), -25, 25).view(x.dtype), 0.95)


@pytest.mark.parametrize("width", [0.05, 0.4])
def test_a_transmitter_like_noise_that_is_always_on(rng, width):
    x = noise(rng, 2**19) + emission(rng, 2**19, 0.2, width, 3)
    signatures = learn_signatures(x)
    assert signatures.decode(x).all(axis=1).tolist() == [True]
    assert signatures.spectra.mean() == pytest.approx(10**0.3, rel=0.1)
