# SPDX-License-Identifier: GPL-3.0-or-later
"""Bands that are in use from the first sample, and packets that come close on one another."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.packets import THREE_RADIOS, packet_scene

W = 1024
N = 300 * W
WINDOWS = np.arange(N) / W


def during(*spans):
    return np.any([(first <= WINDOWS) & (stop > WINDOWS) for first, stop in spans], axis=0)


def shaped(rng, level_db):
    """Noise with this level over white noise's, as a function of frequency."""
    return np.fft.ifft(np.fft.fft(noise(rng, N)) * 10 ** (level_db(np.fft.fftfreq(N)) / 20))


@pytest.mark.parametrize("centre", [-0.21, 0.1, 0.33])
def test_a_narrow_signal_is_soon_told_from_a_spur(rng, centre):
    x = noise(rng, N) + emission(rng, N, centre, 0.005, -3)
    assert covsense.sense(x).detected[4:].all()


@pytest.mark.parametrize("centre", [-0.15, 0.05])
def test_a_gentle_hump_on_a_level_floor_is_a_signal(rng, centre):
    x = shaped(rng, lambda f: 7 * (1 - np.abs(f - centre) / 0.2).clip(0))
    assert covsense.sense(x).detected[16:].all()


def test_a_receivers_tilt_is_no_hump(rng):
    assert not covsense.sense(shaped(rng, lambda f: 3.7 * np.sin(2 * np.pi * f))).events


@pytest.mark.parametrize(("seed", "snr_db"), [(83, 40), (142, 40), (65, 3)])
def test_packets_that_leave_the_floor_only_a_glimpse(seed, snr_db):
    radios = [each._replace(snr_db=snr_db) for each in THREE_RADIOS]
    scene = packet_scene(np.random.default_rng(seed), radios)
    filled = scene.on.any(axis=0).reshape(-1, W).all(axis=1)
    assert np.sum(filled & ~covsense.sense(scene.samples).detected) <= 2


def test_a_packet_beside_another_is_no_floor_that_a_standing_signal_hid(rng):
    x = noise(rng, N) + emission(rng, N, -0.1, 0.2, 7) * during((0, 61))
    x += emission(rng, N, 0.12, 0.2, 8) * during((0, 112))
    x += emission(rng, N, 0, 0.4, 6) * during((100, 135))
    assert covsense.sense(x).detected[:135].all()


def test_gaps_are_free_between_packets_that_were_on_from_the_start(rng):
    starts = np.arange(0, 280, 35)
    packets = during(*zip(starts, starts + 23, strict=True))
    found = covsense.sense(noise(rng, N) + emission(rng, N, 0.1, 0.2, 10) * packets)
    assert len(found.events) == len(starts)
    assert found.detected[starts[:, None] + np.arange(25, 34)].mean() < 0.1


def test_a_wide_packet_that_follows_a_strong_one_is_not_the_gain_recovering(rng):
    x = noise(rng, N) + emission(rng, N, 0.1, 0.02, 25) * during((150, 170))
    x += 3 * noise(rng, N) * during((172, 200))
    assert covsense.sense(x).detected[172:200].all()


def test_time_under_a_stronger_signal_is_no_pause(rng):
    spans = (25, 34), (35, 48), (108, 118)
    x = noise(rng, N) + emission(rng, N, 0.3, 0.025, 5) * during(*spans)
    x += emission(rng, N, 0.2, 0.4, 40) * during((47, 107))
    found = covsense.sense(x)
    assert min(event.start for event in found.events) > 21 * W


@pytest.mark.parametrize("side", [-1, 1])
def test_weak_carriers_beside_a_strong_one_are_not_its_skirts(rng, side):
    weak = 0.266 + side * np.array([0.0104, 0.0156])
    x = noise(rng, N) + emission(rng, N, 0.266, 0.003, 18)
    x += sum(emission(rng, N, f, 0.003, -4) for f in (*weak, 0.266 - side * 0.0052))
    events = covsense.sense(x).events
    for f in weak:
        assert any(abs(e.frequency - f) < e.bandwidth / 2 and e.stop == N for e in events)


def test_the_floor_beside_0_hz_keeps_its_level_when_the_offset_falls_with_the_gain(rng):
    gain = np.repeat([4, 1], [2**21, 2**19])
    streams = ((noise(rng, len(gain)) + 0.6) * gain for _ in range(4))
    found = np.array([covsense.sense_channels(x, 64, 16384, 0.2).detected for x in streams])
    assert found[:, -28:, 32:36].mean() < 0.3
