# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import cheap_receiver, emission, noise
from support import assert_rate, gated

S, W, WINDOWS = 32, 8192, 160
N = W * WINDOWS
INDEX = np.arange(WINDOWS)


def filling(rng, first, count, snr_db, on=INDEX >= 0):
    """A signal that fills these subbands, at this SNR within them, with soft edges in time."""
    wave = emission(rng, N, (first + (count - 1) / 2 - S // 2) / S, count / S, snr_db)
    ramp = np.hanning(513) / 256
    return wave * np.sqrt(count / S) * np.convolve(gated(1.0, on, W), ramp, "same")


def sense(x, **settings):
    return covsense.sense_channels(cheap_receiver(x), S, W, 0.01, **settings)


@pytest.mark.parametrize(
    ("subbands", "per_subband"), [(2, 256), (5, 100), (64, 256), (100, 20), (4096, 8)]
)
def test_noise_gives_the_rate_asked_and_no_events(rng, subbands, per_subband):
    windows = max(100, 16_000 // subbands)
    found = covsense.sense_channels(
        noise(rng, windows * subbands * per_subband), subbands, subbands * per_subband, 0.02
    )
    assert_rate(found.detected[20:], 0.02, slack=1.35)
    assert not found.events


@pytest.mark.parametrize("subbands", [2, 7, 64, 4096])
def test_a_tone_lands_in_its_own_subband(rng, subbands):
    window, k = 32 * subbands, subbands * 2 // 3
    x = noise(rng, 40 * window)
    x[30 * window :] += emission(
        rng, 10 * window, (k + 0.1 - subbands // 2) / subbands, 0, 10 - 10 * np.log10(subbands)
    )
    found = covsense.sense_channels(x, subbands, window, 1e-6)
    assert np.flatnonzero(found.detected[30:].all(axis=0)).tolist() == [k]


def test_a_neighbour_40_db_stronger_neither_leaks_nor_hides(rng):
    on = (INDEX >= 40) & (INDEX < 120)
    found = sense(noise(rng, N) + filling(rng, 10, 2, 40, on) + filling(rng, 12, 1, 0, on))
    assert found.detected[41:119, 12].mean() > 0.98
    assert found.detected[41:119, [8, 9, 13]].mean() < 0.04


def test_simultaneous_transmitters_are_separate_events(rng):
    x = noise(rng, N) + filling(rng, 5, 6, -2, (INDEX >= 40) & (INDEX < 90))
    x += filling(rng, 20, 3, 6) + filling(rng, 30, 1, 0, INDEX >= 60)
    received = cheap_receiver(2 * x) * np.repeat([1, 0.5], N // 2)
    events = sorted(
        covsense.sense_channels(received, S, W, 0.01, sample_rate=S).events,
        key=lambda e: e.frequency,
    )
    assert [e.standing for e in events] == [False, True, False]
    np.testing.assert_allclose(
        [(e.frequency, e.bandwidth, e.start / W, e.stop / W, e.band_snr_db) for e in events],
        [(-8.5, 6, 40, 90, -2), (5, 3, 0, 160, 6), (14, 1, 60, 160, 0)],
        atol=1.5,
    )


def test_a_signal_over_most_of_the_band_is_no_gain_step(rng):
    found = sense(noise(rng, N) + filling(rng, 4, 24, 0, INDEX >= 60))
    assert found.detected[60:, 4:28].mean() > 0.99
    assert len(found.events) == 1


@pytest.mark.parametrize("subbands", [2, 3, 8, 50])
@pytest.mark.parametrize("per_subband", [8, 41, 256])
@pytest.mark.parametrize("snr_db", [10, 25, 50])
def test_a_tone_is_never_called_free_wherever_it_lies(rng, subbands, per_subband, snr_db):
    window = subbands * per_subband
    floor, time = noise(rng, 44 * window), np.arange(44 * window)
    for place in np.arange(0.3, 0.9, 1 / 128):  # across the edge between two subbands
        tone = 10 ** (snr_db / 20) * np.exp(2j * np.pi * place / subbands * time)
        found = covsense.sense_channels(floor + tone * (time >= 40 * window), subbands, window)
        beside = found.detected[40:, [subbands // 2, (subbands // 2 + 1) % subbands]]
        assert (beside.any(axis=1) | ~found.valid[40:]).all(), place


def test_a_signal_that_was_on_at_the_start_frees_its_subbands(rng):
    found = sense(noise(rng, N) + filling(rng, 20, 2, 10, (INDEX < 50) | (INDEX >= 120)))
    assert found.occupancy[20:22] == pytest.approx(90 / 160, abs=0.03)


def test_bad_windows_are_not_valid_and_leave_no_trace(rng):
    x = noise(rng, N)
    x[5 * W], x[50 * W + 999], x[70 * W : 71 * W] = np.nan, 1e30, 0
    found = covsense.sense_channels(x, S, W)
    assert np.flatnonzero(~found.valid).tolist() == [5, 50, 70]
    assert not found.events


@pytest.mark.parametrize(
    "settings", [{"subbands": 1}, {"subbands": 5000}, {"window": 100}, {"pfa": 1}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        covsense.ChannelSensor(**settings)


def flat(rng, subbands, centre, width, snr_db, start, stop):
    """Senses 70 default windows, with a signal switched on and off at these windows."""
    window = 256 * subbands
    x, on = noise(rng, 70 * window), slice(int(start * window), int(stop * window))
    x[on] += emission(rng, 48 * window, centre, width, snr_db)[on]
    found = covsense.sense_channels(x, subbands)
    inner = abs((np.arange(subbands) - subbands // 2) / subbands - centre) < width / 2
    return found.detected[int(start) + 1 : int(stop), inner], found.detected[50:]


@pytest.mark.parametrize(
    ("subbands", "centre", "width", "snr_db", "start"),
    [
        (2, 0.2, 0.45, 60, 0),
        (3, 0.1, 0.4, 20, 0),
        (4, 0, 0.6, 20, 0),
        (16, -0.15, 0.46, 10, 0),
        (16, 0.08, 0.27, 90, 0),
        (4, 0, 0.82, 20, 20),
        (8, 0, 0.75, 90, 20),
        (16, 0, 0.75, 90, 20),
        (16, 0, 0.85, 20, 20.5),
    ],
)
def test_a_wide_signal_is_occupied_until_it_ends(rng, subbands, centre, width, snr_db, start):
    during, after = flat(rng, subbands, centre, width, snr_db, start, 40.5)
    assert during[3 if start == 0 else 0 :].mean() > 0.98
    assert after.mean(axis=0).max() < 0.3


@pytest.mark.parametrize("subbands", [4, 8, 32])
@pytest.mark.parametrize(("width", "snr_db", "stop"), [(0.75, 20, 40), (0.82, 40, 40.6)])
def test_the_end_of_a_signal_taken_for_noise_frees_the_band(rng, subbands, width, snr_db, stop):
    _, after = flat(rng, subbands, 0.02, width, snr_db, 0, stop)
    assert after.mean(axis=0).max() < 0.3


def test_a_strong_burst_across_two_windows_leaves_no_trace(rng):
    window = 16 * 256
    floor = noise(rng, 60 * window)
    floor[18 * window :] += emission(rng, 42 * window, -0.25, 1 / 16, -12)  # 0 dB in subband 4
    for start in rng.integers(25 * window, 26 * window, 24):
        x = floor.copy()
        x[start : start + window] += emission(rng, window, rng.uniform(0.05, 0.35), 0, 60)
        occupancy = covsense.sense_channels(x, 16).detected[28:].mean(axis=0)
        assert np.flatnonzero(occupancy > 0.3).tolist() == [4]


def test_a_weak_signal_in_the_last_free_subband_is_no_gain_step(rng):
    x = noise(rng, 50 * 1024) + emission(rng, 50 * 1024, 0.2, 0.3, 60)
    x[25 * 1024 :] += emission(rng, 25 * 1024, -0.25, 0.25, -4)
    assert covsense.sense_channels(x, 4).detected[25:, 1].mean() > 0.9


@pytest.mark.parametrize("gains_db", [(20, 0), (30, 0), (0, 20), (10, 20)])
def test_a_gain_step_is_followed_where_the_adc_fills_the_roll_off(rng, gains_db):
    n = 100 * 4096
    roll_off = 10 ** (-15 / 20 * np.clip((abs(np.fft.fftfreq(n)) - 0.36) / 0.14, 0, 1))
    gain = 10 ** (np.where(np.arange(n) < 25.4 * 4096, *gains_db) / 20)
    x = np.fft.ifft(noise(rng, n) * roll_off, norm="ortho") * gain + noise(rng, n)
    # A rise counts as a signal for 32 windows.
    settled = 30 if gains_db[0] > gains_db[1] else 62
    assert covsense.sense_channels(x, 16).detected[settled:].mean(axis=0).max() < 0.3


def test_weak_signals_that_start_as_the_gain_falls_are_found(rng):
    on = INDEX >= 80
    x = noise(rng, N) + filling(rng, 10, 4, -2, on) + filling(rng, 30, 1, 0, on)
    found = covsense.sense_channels(cheap_receiver(x) * np.repeat([1, 0.25], N // 2), S, W, 0.01)
    assert found.detected[80:, [10, 11, 12, 13, 30]].mean(axis=0).min() > 0.95
