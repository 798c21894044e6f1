# SPDX-License-Identifier: GPL-3.0-or-later
"""A transmitter that moves is one, and radios that merely lie side by side are not."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.activity.learning.fitting import track
from gnuradio.covsense.activity.learning.linking import link
from gnuradio.covsense.simulation import emission, noise

SLOT = 2048
TIME = np.arange(400 * SLOT)
PACKETS = (TIME + 5000) % (75 * SLOT) >= 35 * SLOT


def moved(wave, frequencies):
    return wave * np.exp(2j * np.pi * np.cumsum(frequencies))


def hopper(rng, channels, dwell):
    hops = rng.choice(np.linspace(-0.36, 0.36, channels), len(TIME))
    return moved(emission(rng, len(TIME), 0, 0.02, 8), hops[(TIME + 700) // int(dwell * SLOT)])


def assert_found(x, *truths):
    found = covsense.estimate_activity(x)
    assert len(found.active) == len(truths)
    for on in truths:
        assert (found.active != (on.reshape(-1, SLOT).mean(axis=1) > 0.5)).mean(axis=1).min() < 0.02


@pytest.mark.parametrize(("channels", "dwell"), [(3, 4), (6, 1.5), (6, 4), (13, 4), (30, 4)])
def test_a_random_hopper_is_one_transmitter(rng, channels, dwell):
    assert_found(noise(rng, len(TIME)) + PACKETS * hopper(rng, channels, dwell), PACKETS)


def test_also_through_echoes_and_under_another_radio(rng):
    on = TIME % (47 * SLOT) >= 33 * SLOT
    hops = np.convolve(hopper(rng, 6, 4), [0.8, 0, 0.4j], "same")
    other = emission(rng, len(TIME), -0.1, 0.25, 10)
    assert_found(noise(rng, len(TIME)) + PACKETS * hops + on * other, PACKETS, on)


@pytest.mark.parametrize("slots", [40, 150])
def test_a_sweep_is_one_transmitter(rng, slots):
    phase = (TIME + 9000) / (slots * SLOT) % 1.7
    assert_found(noise(rng, len(TIME)) + (phase < 1) * moved(3, 0.7 * phase - 0.35), phase < 1)


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_alike_radios_that_seldom_overlap_stay_apart(seed, grid):
    rng = np.random.default_rng(seed)
    shifts = rng.integers(1 if grid else 8 * SLOT, size=4)
    truths = [np.roll(np.repeat(rng.random(50) < 0.2, 8 * SLOT), each) for each in shifts]
    waves = [emission(rng, len(TIME), f, 0.03, 8) for f in (-0.3, -0.1, 0.1, 0.3)]
    assert_found(noise(rng, len(TIME)) + np.multiply(truths, waves).sum(axis=0), *truths)


@pytest.mark.parametrize(("shared", "count"), [(True, 1), (False, 2)])
def test_alike_spectra_are_one_transmitters_if_they_share_its_power(rng, shared, count):
    early, late = (30 * np.exp(-(((np.arange(64) - centre) / 8) ** 2)) for centre in (30, 33))
    time = np.arange(480)
    first, second = time % 30 < 14, time % 41 < 19
    share = np.clip(time / 160 - 1, 0, 1)
    gains = [first * (1 - share), first * share] if shared else [first, second]
    rows = np.array([np.ones(64), early, late])
    measured = (1 + np.transpose(gains) @ rows[1:]) * rng.gamma(32, 1 / 32, (480, 64))
    assert len(link(track(measured, rows, free_gains=True), set(), set())) == count


def test_packets_that_are_on_at_once_are_not_one_hoppers(rng):
    x, counts = noise(rng, len(TIME)), rng.choice([1, 1, 2], 40)
    for start, count in zip(range(20 * SLOT, 380 * SLOT, 9 * SLOT), counts, strict=True):
        for centre in rng.choice(np.linspace(-0.4, 0.4, 6), count, replace=False):
            x[start : start + 9 * SLOT] += emission(rng, 9 * SLOT, centre, 0.03, 8)
    assert np.mean(covsense.estimate_activity(x).active.sum(axis=0)[24:380:9] == counts) > 0.94
