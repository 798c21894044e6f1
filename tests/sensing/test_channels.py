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
    received = cheap_receiver(2 * x) * np.repeat([1, 3, 0.5, 1], N // 4)
    events = sorted(
        covsense.sense_channels(received, S, W, 0.01, sample_rate=S).events,
        key=lambda e: e.frequency,
    )
    assert [(e.frequency, e.bandwidth, e.standing) for e in events] == [
        (-8.5, 6, False),
        (5, 3, True),
        (14, 1, False),
    ]
    assert [(e.start // W, e.stop // W) for e in events] == [(40, 90), (0, 160), (60, 160)]
    assert [e.snr_db for e in events] == pytest.approx([-2, 6, 0], abs=1)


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
    x[5 * W], x[50 * W + 999], x[70 * W : 71 * W] = np.nan, 1e12, 0
    found = covsense.sense_channels(x, S, W)
    assert np.flatnonzero(~found.valid).tolist() == [5, 50, 70]
    assert not found.events


@pytest.mark.parametrize(
    "settings", [{"subbands": 1}, {"subbands": 5000}, {"window": 100}, {"pfa": 1}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        covsense.ChannelSensor(**settings)
