# SPDX-License-Identifier: GPL-3.0-or-later
"""Transmitters that hold no steady spectrum from slot to slot."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.activity.learning.fitting import track
from gnuradio.covsense.activity.learning.receiver import receivers_own
from gnuradio.covsense.activity.tracker import Tracker
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.packets import THREE_RADIOS, packet_scene

SLOT = 2048
TIME = np.arange(400 * SLOT)
ALWAYS = np.ones(len(TIME), bool)


def tone(frequencies):
    return np.exp(2j * np.pi * np.cumsum(np.broadcast_to(frequencies, len(TIME))))


def radar(rng):
    return 15 * tone(0.1), (TIME + 7000) % (4 * SLOT) < 40


def hopper(rng, on=TIME >= 60 * SLOT):
    channels = np.resize(rng.permutation(np.linspace(-0.36, 0.36, 13)), len(TIME))
    return emission(rng, len(TIME), 0, 0.02, 10) * tone(channels[TIME // 1500]), on


def standing_hopper(rng):
    return hopper(rng, ALWAYS)


def blinking_jammer(rng):
    return 3 * noise(rng, len(TIME)), TIME % (10 * SLOT) >= 5 * SLOT


def level_steps(rng):
    levels = 10 ** rng.uniform(-0.3, 0.7, 32)
    return emission(rng, len(TIME), 0.1, 0.3, 8) * levels[TIME // 40000], ALWAYS


def voice_on_a_carrier(rng):
    voice = emission(rng, len(TIME), 0, 0.02, 0).real * (TIME % 150000 > 70000)
    return 3 * tone(0.2) * (1 + 0.4 * voice), ALWAYS


KINDS = [radar, hopper, standing_hopper, blinking_jammer, level_steps, voice_on_a_carrier]


def received(kind, rng):
    """The samples, and the slots that hold any of the transmitter."""
    wave, on = kind(rng)
    return (noise(rng, len(TIME)) + wave * on).astype("c8"), on.reshape(-1, SLOT).any(axis=1)


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_one_transmitter_that_is_on_when_it_sends(rng, kind):
    x, truth = received(kind, rng)
    (found,) = covsense.estimate_activity(x).active
    assert np.mean(found != truth) < 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_a_stream_reads_it_too(rng, kind):
    x, truth = received(kind, rng)
    masks, valid = Tracker(delay=0).feed(np.tile(x, 2))
    assert valid[-200:].all()
    assert np.mean((masks[-200:] > 0) != truth[-200:]) < 0.02


def test_pulses_are_told_from_packets_beside_them(rng):
    x, pulses = received(radar, rng)
    packets = TIME % (40 * SLOT) >= 25 * SLOT
    found = covsense.estimate_activity(x + packets * emission(rng, len(TIME), -0.3, 0.1, 12))
    assert np.mean(found.active != [packets[::SLOT], pulses]) < 0.01


def test_a_floor_that_drifts_is_no_jammer(rng):
    drift = 10 ** (0.15 * np.sin(2 * np.pi * TIME / 250000))
    assert len(covsense.estimate_activity(noise(rng, len(TIME)) * drift).active) == 0


def test_a_ninth_transmitter_does_not_read_as_nobody(rng):
    # With no gaps, they would be one hopper.
    senders = np.column_stack([np.arange(40) % 9, np.full(40, 9)]).ravel()
    lengths = np.column_stack([rng.integers(8, 13, 40), rng.integers(3, 7, 40)]).ravel()
    turn = np.repeat(senders, lengths * SLOT)[: len(TIME)]
    x = noise(rng, len(TIME))
    for k, centre in enumerate(np.linspace(-0.4, 0.4, 9)):
        x += (turn == k) * emission(rng, len(TIME), centre, 0.01 + 0.02 * (k % 2), 3 + k % 3 * 6)
    found = covsense.estimate_activity(x)
    assert found.signatures.crowded
    assert np.mean(found.active.any(axis=0) != (turn[::SLOT] < 9)) < 0.01


def test_hops_that_leave_no_slot_quiet_are_not_the_floor(rng):
    hops = tone(rng.uniform(-0.4, 0.4, len(TIME))[TIME // 900])
    x = noise(rng, len(TIME)) + emission(rng, len(TIME), 0, 0.02, 22) * hops
    assert covsense.estimate_activity(x).active.any(axis=0).mean() > 0.99


def test_over_eight_that_are_always_on_are_a_crowd(rng):
    channels = (emission(rng, len(TIME), f, 0.03, 5) for f in np.linspace(-0.36, 0.36, 10))
    found = covsense.estimate_activity(noise(rng, len(TIME)) + sum(channels))
    assert found.signatures.crowded and found.active.all()


@pytest.mark.parametrize("seed", range(4))
def test_what_the_sensor_does_not_box_stays_out_of_a_drifting_floor(seed):
    radios = [each._replace(snr_db=-5) for each in THREE_RADIOS]
    rng = np.random.default_rng(seed)
    scene = packet_scene(rng, radios)
    swing = 10 ** (0.15 * np.sin(np.arange(len(scene.samples)) / 6e4 + seed))
    x = swing * noise(rng, len(swing)) + (scene.on * scene.waves).sum(axis=0)
    duties = covsense.estimate_activity(x).active.mean(axis=1)
    assert sorted(duties) == pytest.approx(sorted(scene.on.mean(axis=1)), abs=0.03)


@pytest.mark.parametrize(("filled", "own"), [(32, set()), (60, {0})])
def test_with_no_event_only_what_fills_the_band_is_taken_for_the_floor(rng, filled, own):
    rows = np.array([np.ones(64), np.arange(64) < filled], float)
    on = np.arange(200) // 20 % 2
    measured = (rows[0] + np.outer(on, rows[1])) * rng.gamma(32, 1 / 32, (200, 64))
    assert receivers_own(track(measured, rows), [], SLOT) == own
