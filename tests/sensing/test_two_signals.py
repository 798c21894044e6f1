# SPDX-License-Identifier: GPL-3.0-or-later
"""Plain signals that a second one could hide, or be mistaken for the cause of."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.packets import Transmitter, packet_scene

W = 1024
N = 500 * W
TIME = np.arange(N)


def wide_events(x):
    return [each for each in covsense.sense(x).events if each.bandwidth > 0.3]


@pytest.mark.parametrize("jammer_db", [9, 15, 26])
@pytest.mark.parametrize("carrier_db", [6, 20])
def test_noise_that_comes_beside_a_standing_carrier_is_not_the_floor(rng, carrier_db, jammer_db):
    jammed = (TIME >= 40 * W) & (TIME < 100 * W)
    x = noise(rng, N) * np.where(jammed, 10 ** (jammer_db / 20), 1)
    (wide,) = wide_events(x + emission(rng, N, 0.2, 0.01, carrier_db))
    assert (wide.start, wide.stop) == pytest.approx((40 * W, 100 * W), abs=W)


def test_a_wide_signal_that_lasts_to_the_end_is_no_skirt_of_a_strong_one_within_it(rng):
    growing = emission(rng, N, -0.2, 0.1) * 10 ** np.linspace(-0.7, 1.8, N)
    arriving = emission(rng, N, 0.05, 0.6, 2) * (TIME >= 170 * W)
    (wide,) = wide_events(noise(rng, N) + growing + arriving)
    assert (wide.start, wide.stop) == pytest.approx((170 * W, N), abs=W)


@pytest.mark.parametrize("seed", range(4))
def test_a_neighbours_splatter_does_not_undo_a_long_event(seed):
    rng = np.random.default_rng(seed)
    speech = emission(rng, N, 0, 0.01).real * (TIME // 60_000 % 2)
    voice = 35 * np.exp(2j * np.pi * np.cumsum(0.255 + 0.014 * speech.astype(float)))
    arriving = emission(rng, N, 0, 0.44, 9) * (TIME >= 90 * W)
    assert (
        sum(each.stop - each.start for each in wide_events(noise(rng, N) + voice + arriving))
        > 350 * W
    )


@pytest.mark.parametrize("snr_db", [3, 7])
def test_a_standing_signal_reads_occupied_at_once_after_each_short_pause(rng, snr_db):
    on = TIME % 36_000 < 34_000
    found = covsense.sense(noise(rng, N) + emission(rng, N, -0.03, 0.4, snr_db) * on)
    assert found.detected[on.reshape(-1, W).all(axis=1)][4:].all()


def test_a_standing_signal_under_a_stronger_one_is_no_passband(rng):
    x = noise(rng, N) + emission(rng, N, 0.03, 0.8, 26)
    stronger = emission(rng, N, 0.1, 0.3, 38) * (TIME < 300 * W)
    assert covsense.sense(x + stronger).detected[16:].all()


@pytest.mark.parametrize("late", range(0, 4500, 500))
def test_an_idle_carrier_is_one_event_wherever_in_its_pause_the_capture_begins(rng, late):
    symbols = emission(rng, N, 0, 0.23, 7) * ((TIME - late) % 5480 < 1370)
    assert len(covsense.sense(noise(rng, N) + symbols).events) == 1


@pytest.mark.parametrize("seed", [1, 2])
def test_a_line_at_the_edge_of_a_wide_standing_signal_does_not_make_that_the_floor(seed):
    rng, time = np.random.default_rng(seed), np.arange(300 * W)
    sweep = (time / 183 + rng.random(len(time) // 183 + 1)[time // 183]) % 1 - 0.5
    x = noise(rng, len(time)) + 3 * np.exp(2j * np.pi * 0.7 * np.cumsum(sweep))
    assert covsense.sense(x + emission(rng, len(x), 0.366, 0.002, -14)).detected[16:].all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("keyed_along", [True, False])
def test_a_faint_band_is_a_ghost_only_if_it_is_keyed_with_the_strong_one(seed, keyed_along):
    rng, time = np.random.default_rng(seed), np.arange(2**18)
    packet = (time > 40000) & (time < 200000)
    keys = rng.integers(2, size=len(time))[time // 500] * packet
    faint = emission(rng, len(time), 0.4, 0.02, -18) * (keys * 2**0.5 if keyed_along else packet)
    x = noise(rng, len(time)) + 3 * keys * np.exp(-0.3j * np.pi * time)
    assert len(covsense.sense(x + faint * (abs(time - 120000) < 40000)).events) == 2 - keyed_along


@pytest.mark.parametrize("step_db", [9, 12])
@pytest.mark.parametrize("strong", [(104, 124), (100, 120), (100, 112, 118, 124)])
def test_the_weak_part_of_a_wide_burst_is_within_its_event(rng, strong, step_db):
    louder = np.searchsorted(strong, TIME // W, "right") % 2
    burst = emission(rng, N, 0.05, 0.3, 14) * 10 ** (louder * step_db / 20)
    (event,) = covsense.sense(noise(rng, N) + burst * (TIME >= 100 * W) * (TIME < 124 * W)).events
    assert (event.start, event.stop) == pytest.approx((100 * W, 124 * W), abs=100)


@pytest.mark.parametrize("seed", range(4))
def test_side_lobes_are_ghosts_though_their_sender_shares_its_band(seed):
    rng = np.random.default_rng(seed)
    radios = Transmitter("fsk", 8, -0.08, 30), Transmitter("qpsk", 3, 0, 30)
    lobed, other = packet_scene(rng, radios, N).waves
    x = (
        noise(rng, N)
        + lobed * (abs(TIME - 190 * W) < 12 * W)
        + other * (abs(TIME - 200 * W) < 50 * W)
    )
    assert [abs(each.frequency) < 0.2 for each in covsense.sense(x).events] == [True]
