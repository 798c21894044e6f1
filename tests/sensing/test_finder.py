# SPDX-License-Identifier: GPL-3.0-or-later
"""One event for each transmission, and none for what a receiver makes of it."""

import os
import time

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.air import Transmission, busy_band, on_air, score
from scipy import ndimage

N = 2**18
TIME = np.arange(N)


def assert_boxed(x, *sent):
    events = covsense.sense(x).events
    assert score(sent, events) == (len(sent), 0), events
    return events


@pytest.mark.parametrize("start", [0, 100_000, N - 60])
def test_sixty_samples_across_the_whole_band(rng, start):
    x = noise(rng, N)
    x[start : start + 60] += 10 * np.exp(2j * np.pi * rng.random(60))
    (event,) = covsense.sense(x).events
    assert (event.start, event.stop) == pytest.approx((start, start + 60), abs=20)
    assert event.bandwidth > 0.5


def test_a_capture_of_16000_samples(rng):
    sent = Transmission("psk", 4000, 9000, -0.2, 0.1, 15)
    assert_boxed(on_air(rng, 16_000, [sent]), sent)


def test_beside_a_neighbour_40_db_stronger(rng):
    sent = [
        Transmission("flat", 0, N, 0.1, 0.05, 50),
        Transmission("psk", 150_000, 190_000, 0.16, 0.03, 10),
    ]
    assert [e.standing for e in assert_boxed(on_air(rng, N, sent), *sent)] == [True, False]


def test_evidence_is_gathered_over_the_whole_box(rng):
    sent = Transmission("flat", 150_000, 230_000, 0.2, 0.05, -4)
    assert_boxed(on_air(rng, N, [sent]), sent)


@pytest.mark.parametrize("oversampling", [1, 8])
def test_a_keyed_packet_is_one_event_at_any_rate(rng, oversampling):
    keying = np.repeat(np.r_[1, rng.integers(2, size=80), 1], 120 * oversampling)
    x = noise(rng, N)
    x[140_000 : 140_000 + len(keying)] += 4 * keying * emission(rng, len(keying), 0.1, 0)
    (event,) = covsense.sense(x).events
    assert event.stop - event.start == pytest.approx(len(keying), rel=0.02)


def test_two_distant_tones_that_take_turns_are_one_event(rng):
    tones = np.repeat(rng.choice([-0.1, 0.1], 200), 200)
    x = noise(rng, N)
    x[150_000:190_000] += 3 * np.exp(2j * np.pi * np.cumsum(0.15 + tones))
    (event,) = covsense.sense(x).events
    assert event.frequency == pytest.approx(0.15, abs=0.02)


def test_a_drifting_carrier_is_one_event(rng):
    drifting = 2 * np.exp(2j * np.pi * np.cumsum(0.1 + 0.02 * TIME / N)) * (TIME > 50_000)
    (event,) = covsense.sense(noise(rng, N) + drifting).events
    assert event.frequency == pytest.approx(0.112, abs=0.004)


@pytest.mark.parametrize(("hold", "count"), [(None, 2), (0.03, 1), (0.01, 2)])
def test_hold_sets_the_longest_pause(rng, hold, count):
    sent = [Transmission("flat", k, k + 10_000, 0.2, 0.1, 15) for k in (140_000, 170_000)]
    assert len(covsense.sense(on_air(rng, N, sent), sample_rate=1e6, hold=hold).events) == count


@pytest.mark.parametrize("hold", [-1, np.nan, np.inf])
def test_a_bad_hold_is_named(hold):
    with pytest.raises(ValueError, match="hold"):
        covsense.Sensor(hold=hold)


def test_a_mirror_image_is_no_event(rng):
    sent = Transmission("psk", 140_000, 200_000, 0.2, 0.05, 45)
    x = on_air(rng, N, [sent])
    (event,) = assert_boxed(x + 0.03 * x.conj(), sent)
    assert not event.clipped


def test_clipping_is_flagged_and_its_products_are_no_events(rng):
    sent = Transmission("fsk", 140_000, 200_000, 0.07, 0.02, 50)
    x = np.clip(on_air(rng, N, [sent]).view(np.float32), -25, 25).view(np.complex64)
    (event,) = covsense.sense(x).events
    assert event.clipped and event.frequency == pytest.approx(0.07, abs=0.005)


@pytest.mark.parametrize("frequency", [0.13, -0.33, -0.31])
def test_a_keyed_signal_that_clips_keeps_its_band(rng, frequency):
    time = np.arange(N)
    on = np.repeat(rng.random(N // 128) < 0.5, 128) & (time > 60_000) & (time < 200_000)
    x = (noise(rng, N) + 60 * on * np.exp(2j * np.pi * frequency * time)).astype(np.complex64)
    clipped = np.clip(x.view(np.float32), -12, 12).view(np.complex64)
    whole, found = (max(covsense.sense(y).events, key=lambda e: e.snr_db) for y in (x, clipped))
    assert found.frequency == pytest.approx(frequency, abs=0.003)
    assert found.bandwidth == pytest.approx(whole.bandwidth, rel=0.5)


def test_levels_follow_their_definitions(rng):
    sent = Transmission("flat", 140_000, 200_000, -0.2, 0.1, 20)
    (event,) = assert_boxed(0.01 * on_air(rng, N, [sent]), sent)
    assert (event.band_snr_db, event.snr_db, event.level_dbfs) == pytest.approx(
        (20, 10, -30), abs=0.6
    )


def test_channel_sensor_gives_the_same_events(rng):
    sent = [Transmission("psk", 50_000, 150_000, k, 0.04, 12) for k in (-0.2, 0.13)]
    x = on_air(rng, N, sent)
    assert covsense.sense_channels(x, 16).events == assert_boxed(x, *sent)


def test_clipping_does_not_move_a_wide_signal(rng):
    sent = Transmission("fsk", 140_000, 160_000, 0.16, 0.14, 51)
    x = np.clip(on_air(rng, N, [sent]).view(np.float32), -30, 30).view(np.complex64)
    (event,) = covsense.sense(x).events
    assert event.frequency == pytest.approx(0.16, abs=0.02) and event.bandwidth < 0.2


@pytest.mark.parametrize(("width", "hold"), [(0.5, 1000), (0.1, 1000), (0.1, 3000), (0.01, 8000)])
def test_a_pause_just_over_the_hold_parts_two_packets(rng, width, hold):
    for start in rng.integers(150_000, 151_000, 4):
        second = start + 20_000 + hold * 13 // 10
        sent = [Transmission("psk", k, k + 20_000, 0.15, width, 20) for k in (start, second)]
        events = covsense.sense(on_air(rng, N, sent), sample_rate=1e6, hold=hold / 1e6).events
        assert [e.start for e in events] == pytest.approx([start, second], abs=300)


def test_a_pulse_after_a_pulse_of_a_carrier_is_no_step_of_the_gain(rng):
    x = noise(rng, N)
    starts = np.arange(140_000, 240_000, 10_000)
    for start in starts:
        x[start - 3000 : start - 2700] += 20 * np.exp(0.5j * TIME[:300])
        x[start : start + 400] += 3 * noise(rng, 400)
    found = covsense.sense(x, sample_rate=1, hold=500)
    for start in starts:
        assert any(abs(e.start - start) < 50 and e.bandwidth > 0.5 for e in found.events)


def test_a_keyed_signals_envelope_at_0_hz_is_no_event(rng):
    keyed = (TIME // 2500 % 2 == 0) & (TIME >= 100_000) & (TIME < 200_000)
    envelope = keyed & (TIME > 130_000)
    x = noise(rng, N) + 3 * keyed * np.exp(2j * TIME) + 0.9 * envelope * np.exp(0.04j * TIME)
    (event,) = covsense.sense(x).events
    assert event.frequency == pytest.approx(1 / np.pi, abs=0.002)


@pytest.mark.parametrize("amplitude", [2, 30])
def test_a_standing_manchester_signal_is_one_event_with_its_lobes(rng, amplitude):
    bits = rng.choice([0, 1], N // 32)
    chips = np.repeat(np.column_stack([bits, 1 - bits]).ravel(), 16)
    x = noise(rng, N) + amplitude * ndimage.gaussian_filter1d(1.0 * chips, 3) * np.exp(1j * TIME)
    (event,) = covsense.sense(x).events
    assert event.frequency == pytest.approx(0.5 / np.pi, abs=0.005)


def test_one_long_gap_between_packets_does_not_date_them_back_to_the_start(rng):
    on = (TIME % 4000 < 2500) & (TIME >= 32_000) & ((TIME < 132_000) | (TIME >= 171_000))
    (event,) = covsense.sense(noise(rng, N) + 20 * on * np.exp(0.9j * TIME), hold=0.2).events
    assert event.start == pytest.approx(32_000, abs=100) and not event.standing


@pytest.mark.parametrize("seed", range(6))
def test_keyed_neighbours_whose_pulses_coincide_stay_apart(seed):
    rng, centres = np.random.default_rng(seed), (-0.3, -0.19, 0.03)
    x = noise(rng, 2 * N)
    for centre in centres:
        periods = rng.choice([2000, 4000], 100)
        key = np.concatenate([np.arange(period) < 1000 for period in periods])
        wave = ndimage.gaussian_filter1d(key * 4.0, 8) * np.exp(
            2j * np.pi * centre * np.arange(len(key))
        )
        x[rng.integers(100_000, 150_000) :][: len(key)] += wave
    events = covsense.sense(x, sample_rate=2e6).events
    assert sorted(e.frequency / 2e6 for e in events) == pytest.approx(centres, abs=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_the_floor_is_not_learned_while_an_agc_dims_it(seed):
    rng = np.random.default_rng(seed)
    on = (TIME % 131072 >= 72000) & (TIME % 131072 < 120000)
    dimmed = emission(rng, N, -0.2, 0.6, -2) + 0.5 * noise(rng, N)
    x = np.where(on, dimmed + emission(rng, N, -0.3, 0.02, 12), noise(rng, N))
    events = covsense.sense(x).events
    assert events and all(on[e.start + 1000] for e in events)


def test_an_agc_that_lifts_only_part_of_the_band_again_gives_no_event():
    """Below -0.2 the converter's own noise is most of the floor, and no gain moves that."""
    response, wide = np.interp(np.fft.fftfreq(N), [-0.22, -0.15], [0.2, 1]), 0
    for rng in map(np.random.default_rng, range(8)):
        level = np.zeros(N)
        for start in range(60000, 200000, 15000):
            level[start : start + 12000] = np.r_[0.6, rng.choice([0.6, 1], 6), 0.6].repeat(1500)
        x = np.fft.ifft(np.fft.fft(noise(rng, N)) * response)
        x = np.where(level == 1, 0.45, 1) * (x + level * emission(rng, N, 0.06, 0.03, 18))
        found = covsense.sense(x + 0.1**0.5 * noise(rng, N))
        assert found.detected[level.reshape(-1, 1024).all(axis=1)].all()
        wide += sum(each.bandwidth > 0.2 for each in found.events)
    assert wide <= 1


@pytest.mark.parametrize("steps", [1, 1.5])
def test_a_steady_envelope_that_fills_the_band_shows_in_few_converter_steps(rng, steps):
    sweep = (np.arange(128) / 128 + rng.random((N // 128, 1))) % 1 - 0.5
    x = np.round(steps * (noise(rng, N) + 3 * np.exp(1.6j * np.pi * np.cumsum(sweep))))
    assert covsense.sense(x).detected[16:].all()


@pytest.mark.parametrize("bits", [1, 2, 3, 4])
@pytest.mark.parametrize("steps", [1, 2, 4, 8])
def test_noise_that_a_converter_of_few_bits_flattens_is_no_signal(rng, bits, steps):
    rail = 2 ** (bits - 1)
    values = np.floor(steps * noise(rng, N).view(np.float32)).clip(-rail, rail - 1) + 0.5
    assert not covsense.sense(values.view(np.complex64)).events


@pytest.mark.parametrize("channels", [1, 3])
def test_the_second_thread_changes_no_result(rng, channels):
    """Pieces of under 8192 samples are sensed in one thread."""
    x = np.array([on_air(rng, N, busy_band(rng, N, 8)) + 3 for _ in range(channels)])
    x[:, 50_000:50_003] = 80
    x[:, 90_000:90_200] = 0
    x[0, 170_000] = np.nan
    whole, sensor = covsense.sense(x), covsense.Sensor(channels)
    parts = [sensor.feed(each) for each in np.array_split(x, 50, axis=1)]
    assert np.array_equal(np.concatenate([each.statistic for each in parts]), whole.statistic)
    events = [event for each in parts for event in each.events] + sensor.finish()
    assert sorted(e[:5] for e in events) == sorted(e[:5] for e in whole.events)


def test_thousands_of_bursts_a_second_do_not_wear_the_floor_down():
    rng, size = np.random.default_rng(0), 2**20
    bursts = np.zeros(size, np.complex64)
    for start in rng.integers(size - 1500, size=1000):
        bursts[start : start + 1500] += emission(rng, 1500, rng.uniform(-0.45, 0.45), 0.02, 3)
    sensor = covsense.Sensor(sample_rate=2.4e6)
    counts = [len(sensor.find_events(bursts + noise(rng, size))) for _ in range(32)]
    assert min(counts) > 0.9 * max(counts) > 550


def test_a_finished_sensor_keeps_no_thread(rng):
    sensor = covsense.Sensor()
    before = set(os.listdir("/proc/self/task"))
    sensor.feed(noise(rng, N))
    started = set(os.listdir("/proc/self/task")) - before
    sensor.finish()
    time.sleep(0.05)  # a joined thread is listed for a moment longer
    assert not started & set(os.listdir("/proc/self/task"))


def test_every_instruction_set_puts_tones_at_their_frequencies_and_levels(simd_target, rng):
    # In bins: one in each sixteenth of the band, and at a different place in each.
    frequencies = (np.arange(16) * 67 - 505.3) / 1024
    levels_db, time = np.linspace(-6, 0, 16), np.arange(20_000)
    x = noise(rng, 2**19)
    for k, (frequency, level_db) in enumerate(zip(frequencies, levels_db, strict=True)):
        start = 60_000 + 27_000 * k
        x[start : start + len(time)] += 10 ** (level_db / 20) * np.exp(
            2j * np.pi * frequency * time
        )
    events = covsense.sense(x).events
    assert [each.frequency for each in events] == pytest.approx(frequencies, abs=2e-4)
    assert [each.level_dbfs for each in events] == pytest.approx(levels_db, abs=0.5)
