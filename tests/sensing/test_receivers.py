# SPDX-License-Identifier: GPL-3.0-or-later
"""The default settings on what real receivers do."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import cheap_receiver, emission, noise
from support import assert_rate, gated

WINDOWS = 1024
N = WINDOWS * 1024
INDEX = np.arange(WINDOWS)
BURSTS = INDEX % 128 >= 108
FREQUENCY = np.fft.fftfreq(N)


def shaped(x, db):
    return np.fft.ifft(np.fft.fft(x) * 10 ** (db / 20))


def gain_steps(rng, db):
    return np.repeat(10 ** (rng.uniform(-db, db, 4) / 20), N // 4)


def with_impulses(x, rng):
    x[rng.integers(N, size=2000)] += 100 * noise(rng, 2000)
    return cheap_receiver(x)


COARSE = "noise of 0.2 ADC steps"
RECEIVERS = {
    "roll-off, spur and DC": lambda x, rng: cheap_receiver(x),
    "gain steps": lambda x, rng: cheap_receiver(x) * gain_steps(rng, 10),
    "gain steps before the ADC's noise": lambda x, rng: (
        shaped(x, -160 * FREQUENCY**4) * gain_steps(rng, 5) + cheap_receiver(0.5 * noise(rng, N))
    ),
    "15 dB of tilt": lambda x, rng: cheap_receiver(shaped(x, 15 * FREQUENCY)),
    "impulses": with_impulses,
    "DC tails": lambda x, rng: x + 3 * np.exp(-(np.arange(N) % 102_400) / 3000),
    COARSE: lambda x, rng: np.round(0.28 * x + 0.1) + (0.5 + 0.5j),
    "real samples": lambda x, rng: cheap_receiver(x).real,
}


@pytest.mark.parametrize("name", RECEIVERS)
def test_noise_is_called_free(rng, name):
    found = covsense.sense(RECEIVERS[name](noise(rng, N), rng), pfa=0.01)
    assert found.valid.mean() > 0.99
    steady = np.ones(WINDOWS, bool)
    for step in found.events:
        assert step.gain_step
        steady[step.start // 1024 : step.stop // 1024 + 1] = False
    assert found.detected[steady].mean() < 0.025 and steady.mean() > 0.5
    assert steady.all() or "gain steps" in name


def test_bursts_show_in_noise_of_under_one_step(rng):
    """They make the converter flip, so that they seem to fill the band."""
    on = np.roll(BURSTS, -40)
    x = noise(rng, N) + gated(emission(rng, N, 0.2, 0.1, -2), on)
    covered = np.zeros(WINDOWS, bool)
    for event in covsense.sense(RECEIVERS[COARSE](x, rng)).events:
        covered[event.start // 1024 : event.stop // 1024] = True
    assert covered[on].reshape(8, -1).any(axis=1).all() and covered[~on].mean() < 0.01


@pytest.mark.parametrize("name", [name for name in RECEIVERS if name != COARSE])
def test_bursts_below_the_noise_are_found(rng, name):
    x = noise(rng, N) + gated(emission(rng, N, 0.2, 0.1, -2), np.roll(BURSTS, -40))
    found = covsense.sense(RECEIVERS[name](x, rng), pfa=0.01)
    assert found.detected[np.roll(BURSTS, -40)].mean() > 0.98
    # A rise of the gain counts as a signal for a while, and takes in what is weaker.
    rises = [event for event in found.events if event.gain_step]
    signals = [event.frequency for event in found.events if not event.gain_step]
    assert signals == pytest.approx([0.2] * len(signals), abs=0.02)
    assert 8 - len(rises) <= len(signals) <= 8


@pytest.mark.parametrize("method", ["auto", "mme", "agm"])
@pytest.mark.parametrize("channels", [1, 3])
def test_learned_noise_gives_the_rate_asked(rng, method, channels):
    x = cheap_receiver(noise(rng, channels, 4000 * 512)) * np.arange(1, channels + 1)[:, None]
    assert_rate(covsense.sense(x, window=512, method=method, pfa=0.05).detected, 0.05, slack=1.4)


@pytest.mark.parametrize(
    ("centre", "width", "snr_db"),
    [(0.3, 0, 2), (0.2, 0.1, -5), (0, 0.2, 3), (0, 0.6, 3), (0.2, 0.5, 3), (0.45, 0.08, 3)],
)
def test_an_always_on_transmitter_is_one_standing_event(rng, centre, width, snr_db):
    found = covsense.sense(cheap_receiver(noise(rng, N) + emission(rng, N, centre, width, snr_db)))
    # A weak, wide signal takes up to 64 windows to be told from the passband.
    assert found.detected[64 if width > 0.4 else 1 :].mean() > 0.99
    assert [(event.standing, event.stop) for event in found.events] == [(True, N)]


@pytest.mark.parametrize(
    ("centre", "width", "snr_db"),
    [(0.2, 0.1, -10), (0, 0.6, -3), (0, 0.8, 3), (0, 0, 20), (0.001, 0, 3)],
)
def test_a_signal_that_stays_is_not_learned(rng, centre, width, snr_db):
    x = noise(rng, N) + gated(emission(rng, N, centre, width, snr_db), INDEX >= 100)
    found = covsense.sense(cheap_receiver(x), pfa=0.01)
    assert found.detected[100:].mean() > 0.95
    assert [event.standing for event in found.events] == [False]


@pytest.mark.parametrize(("width", "snr_db"), [(0.1, 10), (0.1, -7), (0.4, -5), (0, -4)])
def test_a_signal_on_at_the_start_leaves_no_trace(rng, width, snr_db):
    on = (INDEX < 200) | (INDEX >= 800)
    x = noise(rng, N) + gated(emission(rng, N, 0.1, width, snr_db), on)
    found = covsense.sense(cheap_receiver(x), pfa=0.01)
    assert found.detected[~on].mean() < 0.03
    assert found.detected[800:].mean() > 0.99


def test_an_array_finds_a_signal_that_is_white_in_time(rng):
    x = cheap_receiver(noise(rng, 4, N) + gated(0.35 * noise(rng, N), BURSTS))
    found = covsense.sense(x * np.array([[1], [2], [0.5], [1]]), pfa=0.01)
    assert found.detected[BURSTS].mean() > 0.99
    assert found.detected[~BURSTS].mean() < 0.025


def test_decisions_are_causal(rng):
    x = cheap_receiver(noise(rng, N) + gated(emission(rng, N, 0.2, 0.1, -10), BURSTS))
    np.testing.assert_array_equal(
        covsense.sense(x).statistic[:120], covsense.sense(x[: 120 * 1024]).statistic
    )
