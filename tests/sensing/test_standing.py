# SPDX-License-Identifier: GPL-3.0-or-later
"""Signals that are on from the first sample, so that no onset tells them from the receiver."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.air import random_receiver
from scipy import ndimage, signal

TIME = np.arange(2**19)
SEEDS = pytest.mark.parametrize("seed", range(4))


def placed(wave, centre, power):
    return wave * np.sqrt(power / np.mean(np.abs(wave) ** 2)) * np.exp(2j * np.pi * centre * TIME)


def symbols(rng, length, alphabet):
    return rng.choice(alphabet, len(TIME))[TIME // length]


def manchester(rng, half_bit):
    keyed = symbols(rng, 2 * half_bit, [0, 1]) ^ (TIME // half_bit % 2)
    return ndimage.gaussian_filter1d(keyed.astype(float), half_bit / 5)


def noise_fm(rng, deviation):
    audio = ndimage.gaussian_filter1d(rng.standard_normal(len(TIME)), 0.4 / deviation)
    return np.exp(2j * np.pi * deviation * np.cumsum(audio / audio.std()))


def rolled_off(x, tilt_db=3):
    f = np.fft.fftfreq(len(x))
    loss_db = 7 * (2 * f) ** 4 - tilt_db * np.sin(2 * np.pi * f) / 2
    return np.fft.ifft(np.fft.fft(x) * 10 ** (-loss_db / 20))


def filtered(x, edge):
    return signal.oaconvolve(np.pad(x, 60, "wrap"), signal.firwin(121, edge, fs=1), "valid")


@SEEDS
def test_a_soft_hump_is_a_signal_on_the_floor_and_not_the_floor(seed):
    rng = np.random.default_rng(seed)
    x = noise(rng, len(TIME)) + placed(noise_fm(rng, 0.04), -0.02, 1.4)
    (event,) = covsense.sense(filtered(x, 0.23)).events
    assert event.bandwidth == pytest.approx(4.65 * 0.04, rel=0.2)


@SEEDS
@pytest.mark.parametrize(("centre", "power"), [(-0.39, 8), (0, 2), (-0.27, 80)])
def test_the_lobes_of_one_keying_are_one_event(seed, centre, power):
    rng = np.random.default_rng(seed)
    wave = manchester(rng, 5 if power > 10 else 12)
    x = noise(rng, len(TIME)) + placed(wave, centre, power)
    (event,) = covsense.sense(rolled_off(x)).events
    assert event.frequency == pytest.approx(centre, abs=0.02)


@SEEDS
def test_neighbours_with_one_symbol_rate_and_carriers_stay_apart(seed):
    rng = np.random.default_rng(seed)
    x = noise(rng, len(TIME))
    for centre in (0.1, 0.18):
        x = x + placed(filtered(symbols(rng, 25, [1, 1j, -1, -1j]), 0.022) + 0.3, centre, 5)
    found = sorted(each.frequency for each in covsense.sense(x).events)
    assert found == pytest.approx([0.1, 0.18], abs=0.003)


@SEEDS
def test_a_weak_narrow_signal_with_no_tone_is_no_spur(seed):
    rng = np.random.default_rng(seed)
    found = covsense.sense(noise(rng, len(TIME)) + emission(rng, len(TIME), 0.2, 0.0025, -19.5))
    assert [each.frequency for each in found.events] == pytest.approx([0.2], abs=0.001)
    assert found.detected[128:].mean() > 0.95


@SEEDS
@pytest.mark.parametrize(("half_bit", "power"), [(600, 1.3), (400, 0.09)])
def test_a_slowly_keyed_carrier_reads_occupied_between_its_marks(seed, half_bit, power):
    rng = np.random.default_rng(seed)
    found = covsense.sense(noise(rng, len(TIME)) + placed(manchester(rng, half_bit), -0.28, power))
    assert len(found.events) == 1
    assert found.detected[64:].mean() > 0.95


@pytest.mark.parametrize("seed", range(10))
def test_the_swings_of_a_weak_fm_signal_are_part_of_it(seed):
    rng = np.random.default_rng(seed)
    x = noise(rng, len(TIME)) + placed(noise_fm(rng, 0.007), 0.2, 0.25)
    assert len(covsense.sense(x).events) == 1


def test_a_strong_signals_swings_past_the_bands_end_are_seldom_events(rng):
    waves = (placed(noise_fm(rng, 0.07), 0.24, 330) * (TIME // 200000 == 1) for _ in range(4))
    assert 4 <= sum(len(covsense.sense(noise(rng, len(TIME)) + w).events) for w in waves) <= 6


@SEEDS
def test_a_spur_near_a_narrow_signal_is_a_line(seed):
    rng = np.random.default_rng(seed)
    x = noise(rng, len(TIME)) + placed(noise_fm(rng, 0.0024), 0.014, 0.6) + placed(1, 0.051, 0.03)
    found = covsense.sense(filtered(x, 0.11))
    assert len(found.events) == 1
    assert [each.frequency for each in found.lines] == pytest.approx([0.051], abs=0.001)


@SEEDS
def test_the_floor_that_a_signal_hid_is_no_event_once_it_ends(seed):
    rng = np.random.default_rng(seed)
    tones = ndimage.gaussian_filter1d(symbols(rng, 12, [-0.04, 0.04]), 3)
    wave = placed(np.exp(2j * np.pi * np.cumsum(tones)), 0.06 + 0.03 * seed, 60)
    x = noise(rng, len(TIME)) + wave * (TIME < 300000)
    assert len(covsense.sense(rolled_off(x)).events) == 1


@SEEDS
def test_a_filters_stopband_is_not_the_noise_under_a_signal(seed):
    rng = np.random.default_rng(seed)
    sweep = (TIME / 32 + rng.random(len(TIME))[TIME // 32]) % 1 - 0.5
    x = noise(rng, len(TIME)) + placed(np.exp(0.5j * np.pi * np.cumsum(sweep)), -0.016, 900)
    assert max(each.band_snr_db for each in covsense.sense(filtered(x, 0.28)).events) < 40


@SEEDS
def test_a_band_full_of_channels_keeps_its_floor(seed):
    rng, samples = np.random.default_rng(seed), 2**20
    centres = np.linspace(-0.36, 0.36, 13)
    x = noise(rng, samples) + sum(emission(rng, samples, f, 0.03, 15) for f in centres)
    events = covsense.sense(random_receiver(rng, x)).events
    assert [each.stop for each in events if each.standing] == [samples] * 13
