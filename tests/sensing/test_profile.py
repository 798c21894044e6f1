# SPDX-License-Identifier: GPL-3.0-or-later
import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense import NoiseProfile
from gnuradio.covsense.simulation import cheap_receiver, emission, noise
from support import assert_rate

N = 2**20
RELEASED = Path(__file__).parent / "noise_profile_v1.json"


@pytest.fixture(scope="module")
def profile():
    return NoiseProfile.measure(cheap_receiver(noise(np.random.default_rng(0), N)), 1e6, 1e8)


@pytest.mark.parametrize("method", ["auto", "mme", "agm"])
@pytest.mark.parametrize("window", [256, 2048])
def test_it_gives_the_rate_asked_at_any_window_and_gain(rng, profile, method, window):
    x = 5 * cheap_receiver(noise(rng, 3000 * window))
    found = covsense.sense(x, window=window, method=method, pfa=0.05, noise=profile)
    assert_rate(found.detected, 0.05, slack=1.3)


def test_it_finds_a_steady_carrier_far_below_the_noise(rng, profile):
    x = cheap_receiver(noise(rng, N) + emission(rng, N, 0.1, 0, -21))
    found = covsense.sense(x, window=16384, noise=profile)
    assert found.detected.all()
    assert [event.standing for event in found.events] == [True]


def test_it_whitens_coupled_antennas(rng):
    coupling = np.array([[1, 0.6j], [0.5, 2]])
    profile = NoiseProfile.measure(coupling @ noise(rng, 2, N))
    for method in ("auto", "mme"):
        found = covsense.sense(
            coupling @ noise(rng, 2, N), window=512, method=method, pfa=0.05, noise=profile
        )
        assert_rate(found.detected, 0.05, slack=1.3)


def test_it_is_the_same_after_saving(profile, tmp_path):
    profile.save(tmp_path / "dongle.json")
    loaded = NoiseProfile.load(tmp_path / "dongle.json")
    x = noise(np.random.default_rng(2), 8192)
    assert repr(loaded) == repr(profile)
    np.testing.assert_array_equal(
        covsense.sense(x, noise=loaded).statistic, covsense.sense(x, noise=profile).statistic
    )


def test_a_version_1_file_opens_and_fits_its_receiver(rng):
    profile = NoiseProfile.load(RELEASED)
    assert (profile.samples, profile.sample_rate, profile.center_frequency) == (N, 250e3, 433.92e6)
    assert_rate(
        covsense.sense(cheap_receiver(noise(rng, N)), pfa=0.05, noise=profile).detected, 0.05
    )


def test_bursts_and_bad_samples_are_left_out(rng):
    x = noise(rng, N)
    x[300_000:350_000] += emission(rng, 50_000, 0.2, 0.05, 20)
    x[600_000] = np.nan
    profile = NoiseProfile.measure(iter(np.array_split(x, 7)))
    assert_rate(covsense.sense(noise(rng, N), pfa=0.05, noise=profile).detected, 0.05)


def test_a_busy_capture_is_refused(rng):
    x = noise(rng, N)
    x[100_000:] += emission(rng, N - 100_000, 0.2, 0.05)
    with pytest.raises(ValueError, match="antenna off"):
        NoiseProfile.measure(x)


@pytest.mark.parametrize(
    "settings",
    [
        {"channels": 2},
        {"real": True},
        {"sample_rate": 2e6},
        {"center_frequency": 2e8},
        {"window": N},
    ],
)
def test_one_that_does_not_fit_is_refused_with_the_reason(profile, settings):
    with pytest.raises(ValueError, match=f"{next(iter(settings))}=.*profile"):
        covsense.Sensor(noise=profile, **settings)


def test_windows_at_another_tuning_are_not_judged(rng, profile):
    sensor = covsense.Sensor(noise=profile, settle=0)
    sensor.retune(2e8)
    assert not sensor.feed(noise(rng, 4096)).valid.any()
    assert "center_frequency" in sensor.complaint
    sensor.retune(1e8)
    assert sensor.feed(noise(rng, 4096)).valid.all()


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("version", 99, "version 99"),
        ("format", "other", "'other'"),
        ("channels", 3, "autocorrelation"),
        ("samples", "many", "samples"),
        ("autocorrelation", [[0, 0]] * 1024, "power"),
        ("cross_correlation", None, "pairs"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, field, value, words):
    path = tmp_path / "bad.json"
    path.write_text(json.dumps(json.loads(RELEASED.read_text()) | {field: value}))
    with pytest.raises(ValueError, match=rf"bad\.json.*{words}"):
        NoiseProfile.load(path)
