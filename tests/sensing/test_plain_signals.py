# SPDX-License-Identifier: GPL-3.0-or-later
"""Strong signals in the forms that a learner could take for its receiver's own noise."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import air, emission, noise
from scipy import signal

W = 1024
N = 200 * W
TIME = np.arange(N)


def assert_occupied_only(x, first, last):
    found = covsense.sense(x)
    assert found.detected[first:last].all()
    assert found.detected[last + 2 :].sum() <= 2
    return found


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize(("pulse", "period"), [(32, 200), (60, 500), (200, 1000)])
@pytest.mark.parametrize("snr_db", [12, 60])
def test_a_pulse_train_that_is_on_from_the_start(rng, real, pulse, period, snr_db):
    keyed = (TIME % period < pulse) & (TIME < 100 * W)
    x = noise(rng, N) + emission(rng, N, 0.2, 0, snr_db) * keyed
    assert_occupied_only(x.real if real else x, 1, 100)


def test_impulses_from_the_start_are_no_signal(rng):
    x = noise(rng, N) + 30 * noise(rng, N) * (TIME % 500 < 3)
    assert not covsense.sense(x).events


@pytest.mark.parametrize("onset", [30, 30.1, 30.4, 30.9])
@pytest.mark.parametrize("amplitude", [6, 30, 300])
def test_a_carrier_at_0_hz_that_starts_within_a_window(rng, onset, amplitude):
    x = noise(rng, N) + 0.4j + amplitude * ((onset * W <= TIME) & (TIME < 100.5 * W))
    assert_occupied_only(x, 31, 100)


def test_the_end_of_a_carrier_that_passed_for_the_offset_is_no_signal(rng):
    found = covsense.sense(noise(rng, N) + 30 * (TIME < 100 * W))
    assert found.detected[110:].sum() <= 2 and not found.events


@pytest.mark.parametrize("channels", [2, 5])
@pytest.mark.parametrize("width", [0, 0.2])
def test_a_standing_signal_that_one_channel_hears(rng, channels, width):
    x = noise(rng, channels, N)
    x[-1] += emission(rng, N, 0.123, width, 10) * (TIME < 100 * W)
    assert_occupied_only(x, 0, 100)


@pytest.mark.parametrize("width", [0.75, 0.9])
@pytest.mark.parametrize("snr_db", [8, 20, 50])
def test_the_band_is_free_after_a_signal_that_passed_for_the_passband(rng, width, snr_db):
    x = noise(rng, N) + emission(rng, N, 0, width, snr_db) * (TIME < 100 * W)
    assert covsense.sense(x).detected[104:].sum() <= 2


@pytest.mark.parametrize("width", [0.8, 0.9])
def test_a_strong_wide_burst_is_not_reported_as_weak(rng, width):
    x = noise(rng, N) + emission(rng, N, 0, width, 40) * (TIME // W // 50 == 1)
    assert assert_occupied_only(x, 50, 100).events[0].snr_db > 15


@pytest.mark.parametrize("frequency", [0.01, 0.1, 0.2123])
def test_a_strong_tone_is_counted_once(rng, frequency):
    x = noise(rng, 20 * W) + emission(rng, 20 * W, frequency, 0, 45) + 3
    assert np.median(covsense.count_sources(x).count) == 1


@pytest.mark.parametrize("seed", range(16))
def test_a_wide_standing_signal_with_sharp_edges_behind_any_receiver(seed):
    rng = np.random.default_rng(seed)
    width = rng.uniform(0.55, 0.8)
    wave = emission(rng, 2 * N, rng.uniform(-1, 1) * (0.85 - width) / 2, width, rng.uniform(13, 25))
    assert covsense.sense(air.random_receiver(rng, noise(rng, 2 * N) + wave)).detected[16:].all()


@pytest.mark.parametrize("seed", range(4))
def test_speech_that_comes_and_goes_on_a_carrier_is_one_event(seed):
    rng = np.random.default_rng(seed)
    speech = 0.4 * emission(rng, 2 * N, 0, 0.02).real * (np.arange(2 * N) // 50_000 % 2)
    x = noise(rng, 2 * N) + emission(rng, 2 * N, 0.2, 0, 15) * (1 + speech)
    assert len(covsense.sense(x).events) == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_standing_signals_sharp_edges_do_not_make_the_users_filter_one(seed):
    rng = np.random.default_rng(seed)
    x = noise(rng, 2 * N) + emission(rng, 2 * N, 0, rng.uniform(0.1, 0.25), rng.uniform(10, 20))
    (event,) = covsense.sense(signal.lfilter(signal.firwin(101, 0.33, fs=1), 1, x)).events
    assert event.bandwidth < 0.3


@pytest.mark.parametrize("seed", range(3))
def test_what_repeats_in_a_part_of_the_band_does_not_make_all_of_it_a_signal(seed):
    rng = np.random.default_rng(seed)
    echo = emission(rng, N + 300, 0.25, 0.15, -12)
    x = noise(rng, N) + echo[300:] + echo[:-300]
    x += emission(rng, N, -0.2, 0.05, 0) * (abs(TIME - 170 * W) < 10 * W)
    events = covsense.sense(x).events
    assert max(each.bandwidth for each in events) < 0.25
    assert sum(abs(each.frequency + 0.2) < 0.01 for each in events) == 1


@pytest.mark.parametrize("seed", [19, 87, 124])
def test_an_edge_that_a_signals_skirts_come_to_hide_is_no_event(seed):
    rng = np.random.default_rng(seed)
    assert len(covsense.sense(noise(rng, N) + emission(rng, N, 0.13, 0.09, 20)).events) == 1


@pytest.mark.parametrize("period", [5400, 6350, 7640])
def test_each_pulse_of_a_radar_is_an_event(rng, period):
    time = np.arange(100 * period)
    pulses = 15 * np.exp(0.2j * np.pi * time) * (time % period < 40) * (time >= 20 * period)
    events = covsense.sense(noise(rng, len(time)) + pulses).events
    assert [each.start for each in events] == pytest.approx(np.arange(20, 100) * period, abs=50)


@pytest.mark.parametrize(("width", "snr_db"), [(0, -10), (0, 15), (0.005, 0), (0.02, 10)])
def test_a_satellite_that_drifts_across_many_bandwidths_is_one_event(rng, width, snr_db):
    time = np.arange(2**20)
    doppler = 0.04 - 0.15 * np.tanh(3 * (time / len(time) - 0.55))
    sent = emission(rng, len(time), 0, width, snr_db) if width else 10 ** (snr_db / 20)
    x = noise(rng, len(time)) + sent * np.exp(2j * np.pi * np.cumsum(doppler)) * (time >= 10**5)
    (event,) = covsense.sense(x).events
    assert (event.start, event.stop) == pytest.approx((10**5, len(time)), abs=1024)
    assert event.frequency == pytest.approx((doppler[10**5] + doppler[-1]) / 2, abs=0.005)
    assert event.bandwidth == pytest.approx(doppler[10**5] - doppler[-1] + width, abs=0.015)
    assert event.snr_db == pytest.approx(snr_db, abs=1.5)
    assert event.band_snr_db == pytest.approx(
        event.snr_db - 10 * np.log10(event.bandwidth), abs=0.5
    )


def test_long_turns_on_channels_that_touch_are_no_drift(rng):
    time = np.arange(2**19)
    turns = [
        emission(rng, len(time), 0.1 + k / 27, 1 / 30, 5) * (time // 10**5 == k + 1)
        for k in range(3)
    ]
    assert len(covsense.sense(noise(rng, len(time)) + sum(turns)).events) == 3


@pytest.mark.parametrize("seed", range(6))
def test_no_part_of_two_paths_that_cross_is_left_out_of_the_events(seed):
    rng, time = np.random.default_rng(seed), np.arange(2**20)
    paths = 0.2 + np.outer(rng.uniform(0.2, 0.5, 2) * [1, -1], time / len(time) - 0.55)
    tones = np.exp(2j * np.pi * np.cumsum(paths, axis=1)).sum(axis=0)
    events = covsense.sense(noise(rng, len(time)) + tones * (time >= 10**5)).events
    at, frequencies = time[110_000::5000], paths[:, 110_000::5000]
    boxed = [
        (each.start <= at)
        & (at < each.stop)
        & (abs(frequencies - each.frequency) < each.bandwidth / 2 + 0.004)
        for each in events
    ]
    assert np.any(boxed, axis=0).mean() > 0.98
