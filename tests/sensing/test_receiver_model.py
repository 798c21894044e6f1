# SPDX-License-Identifier: GPL-3.0-or-later
"""What is taken for the receiver's own, and what never is."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import cheap_receiver, emission, noise
from gnuradio.covsense.simulation.air import Transmission, on_air
from gnuradio.covsense.simulation.packets import THREE_RADIOS, packet_scene
from gnuradio.filter import firdes
from scipy import signal

N = 2**19
TIME = np.arange(N)


def low_pass(x, cutoff):
    return signal.oaconvolve(x, firdes.low_pass(1, 1, cutoff, 0.02), "valid")


@pytest.mark.parametrize("cutoff", [0.1, 0.25, 0.4])
def test_noise_behind_the_users_filter_is_free(rng, cutoff):
    x = low_pass(noise(rng, N), cutoff)
    for model in ("learn", covsense.NoiseProfile.measure(low_pass(noise(rng, 2 * N), cutoff))):
        found = covsense.sense(x, pfa=0.01, noise=model)
        assert not found.events and found.detected.mean() < 0.03


@pytest.mark.parametrize("method", ["mme", "agm", "john"])
def test_so_it_is_for_a_method_that_whitens(rng, method):
    weak = emission(rng, N, 0.05, 0.03, -10) * (TIME > N // 2)
    found = covsense.sense(low_pass(noise(rng, N) + weak, 0.15) + 0.2, method=method)
    assert found.detected[:250].mean() < 0.04
    assert np.mean(found.statistic[260:] > found.threshold[260:]) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_a_spur_beside_packets_is_a_line(seed):
    rng = np.random.default_rng(seed)
    packets = emission(rng, N, 0.1, 0.06, 20) * (TIME % 50000 > 12000)
    found = covsense.sense(noise(rng, N) + packets + 0.15 * np.exp(2j * np.pi * 0.1315 * TIME))
    assert not any(each.standing for each in found.events)


def test_signals_at_both_edges_of_a_filter_leave_it_the_passband(rng):
    x = noise(rng, N) + sum(emission(rng, N, centre, 0.008, -5) for centre in (-0.11, 0.11))
    events = covsense.sense(low_pass(x, 0.15)).events
    assert sorted(e.frequency for e in events) == pytest.approx([-0.11, 0.11], abs=0.002)


def test_a_weak_steady_tone_is_a_line(rng):
    x = 0.1 * (noise(rng, N) + emission(rng, N, 0.2, 0, -15))
    found = covsense.sense(x, sample_rate=1e6, center_frequency=1e8)
    (line,) = found.lines
    assert not found.events and line.frequency == pytest.approx(100.2e6, abs=300)
    assert (line.snr_db, line.level_dbfs) == pytest.approx((-15, -35), abs=1)


def test_ofdm_that_fills_the_band_is_known_by_its_prefix(rng):
    symbols = np.fft.ifft(1j ** rng.integers(4, size=(N // 320 + 1, 256)), norm="ortho")
    x = noise(rng, N) + 5 * np.hstack([symbols[:, -64:], symbols]).ravel()[:N]
    found = covsense.sense(x)
    assert found.detected[16:].all()
    assert [(e.standing, e.stop) for e in found.events] == [(True, N)]


def test_a_signal_that_fades_in_is_not_learned(rng):
    n = 8 * N
    x = noise(rng, n) + emission(rng, n, 0.2, 0.05, 0) * np.linspace(0, 1, n) ** 2
    assert covsense.sense(cheap_receiver(x)).detected[-1000:].all()


def test_an_even_rise_is_a_signal_until_it_has_lasted(rng):
    found = covsense.sense(noise(rng, N) * np.where(TIME < 200 * 1024, 1, 3))
    (event,) = found.events
    assert event.gain_step and event.stop - event.start == pytest.approx(2**17, rel=0.05)
    assert found.detected[201:325].all() and found.detected[335:].mean() < 0.02


def test_with_a_fixed_gain_it_stays_one(rng):
    found = covsense.sense(noise(rng, N) * np.where(TIME < 200 * 1024, 1, 3), fixed_gain=True)
    assert [(e.gain_step, e.stop) for e in found.events] == [(False, N)]
    assert found.detected[201:].all()


def test_a_fall_of_the_gain_hides_nothing(rng):
    burst = emission(rng, N, 0.2, 0.05, -5) * (TIME // 1024 // 30 == 7)
    found = covsense.sense((noise(rng, N) + burst) * np.where(TIME < 200 * 1024, 1, 0.1))
    assert [round(e.frequency, 2) for e in found.events] == [0.2]


def strong_traffic(seed):
    radios = [each._replace(snr_db=30) for each in THREE_RADIOS]
    scene = packet_scene(np.random.default_rng(seed), radios)
    return scene.on.any(axis=0), covsense.sense(scene.samples).events


@pytest.mark.parametrize("seed", [13, 21, 45, 75])
def test_neither_strong_packets_nor_their_clicks_become_the_floor(seed):
    _, events = strong_traffic(seed)
    assert max(abs(each.level_dbfs - each.snr_db) for each in events) < 1


@pytest.mark.parametrize("seed", [5, 10, 14])
def test_dense_traffic_earns_no_ever_longer_pauses(seed):
    on, events = strong_traffic(seed)
    for each in events:
        edges = np.flatnonzero(np.diff(on[each.start : each.stop], prepend=True, append=True))
        assert np.diff(edges)[::2].max(initial=0) < 2**14


@pytest.mark.parametrize("seed", [5, 12, 21, 30])
def test_strong_signals_with_side_lobes_are_not_the_passband(seed):
    waves = packet_scene(
        np.random.default_rng(seed), [r._replace(snr_db=0) for r in THREE_RADIOS], 2**15
    ).waves
    heard = np.convolve(waves[0], [1, 0.6j, 0.3], "same") + np.convolve(
        waves[1], [1, -0.6j, 0.3], "same"
    )
    assert covsense.sense(noise(np.random.default_rng(seed), 2**15) + 30 * heard).detected[2:].all()


@pytest.mark.parametrize("seed", [1, 7, 14, 28, 39])
def test_what_follows_a_gap_is_no_floor_though_the_band_is_seldom_free(seed):
    radios = [each._replace(snr_db=3) for each in THREE_RADIOS]
    scene = packet_scene(np.random.default_rng(seed), radios)
    on = scene.on.any(axis=0).reshape(-1, 1024).all(axis=1)
    assert covsense.sense(scene.samples).detected[2:][on[2:]].all()


def test_short_windows_show_a_signal_beside_0_hz(rng):
    packet = 6 * np.exp(2j * np.pi * 0.003 * TIME) * (TIME // 2**17 == 1)
    found = covsense.sense(noise(rng, N) + packet, window=128)
    assert found.detected[1040:2040].all() and found.detected[2080:].mean() < 0.03


def test_a_signal_across_0_hz_after_a_strong_one_is_no_tail(rng):
    x = noise(rng, N) + emission(rng, N, 0.2, 0.05, 20) * (TIME // 50_000 == 3)
    x += emission(rng, N, 0, 0.008, -8) * (TIME // 100_000 == 2)
    assert [round(e.frequency, 2) for e in covsense.sense(x).events] == [0.2, 0]


def test_channel_sensor_finds_a_weak_carrier_with_a_profile(rng):
    profile = covsense.NoiseProfile.measure(cheap_receiver(noise(rng, 2 * N)))
    x = cheap_receiver(noise(rng, N) + emission(rng, N, 0.125, 0, -10))
    assert covsense.sense_channels(x, 16, noise=profile).occupancy[10] > 0.95


@pytest.mark.parametrize(("kind", "width"), [("flat", 0.001), ("psk", 0.001), ("fsk", 0.002)])
def test_a_narrow_standing_signal_is_no_line(rng, kind, width):
    found = covsense.sense(on_air(rng, N, [Transmission(kind, 0, N, 0.2, width, 22)]))
    (event,) = found.events
    assert event.standing and not found.lines and found.detected[64:].mean() > 0.98


def test_a_spur_with_hum_is_still_a_line(rng):
    time = np.arange(N)
    spur = 0.4 * np.exp(1j * time) * (1 + 0.8 * np.cos(2 * np.pi * 4e-4 * time))
    found = covsense.sense(noise(rng, N) + spur)
    assert not found.events and len(found.lines) == 1


def test_a_slowly_keyed_carrier_is_no_line(rng):
    time = np.arange(2 * N)
    found = covsense.sense(noise(rng, 2 * N) + 0.5 * (time // 2000 % 2 == 0) * np.exp(1j * time))
    (event,) = found.events
    assert event.start == 0 and event.stop > 2 * N - 4000
