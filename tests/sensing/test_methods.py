# SPDX-License-Identifier: GPL-3.0-or-later
"""Each statistic against its definition, and its threshold against noise."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import emission, noise
from support import assert_rate, covariance_by_definition

BY_EIGENVALUES = {
    "mme": lambda values: values.max() / values.min(),
    "agm": lambda values: values.mean() / np.exp(np.log(values).mean()),
}


@pytest.mark.parametrize("method", BY_EIGENVALUES)
@pytest.mark.parametrize(("channels", "lags"), [(2, 1), (1, 7), (3, 11)])
def test_statistics_match_their_definitions(simd_target, rng, method, channels, lags):
    x = noise(rng, channels, 3000) + emission(rng, 3000, 0.1, 0.2, 5)
    found = covsense.sense(x, window=3000, lags=lags, method=method, noise="white")
    expected = BY_EIGENVALUES[method](np.linalg.eigvalsh(covariance_by_definition(x, lags)))
    assert found.statistic[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("method", ["auto", *BY_EIGENVALUES])
@pytest.mark.parametrize(
    ("channels", "lags", "window", "real"),
    [
        (1, 8, 64, False),
        (1, 4, 300, False),
        (3, 1, 40, False),
        (2, 4, 256, True),
        (1, 8, 600, True),
    ],
)
def test_white_noise_gives_the_rate_asked(rng, method, channels, lags, window, real):
    x = noise(rng, channels, 20_000 * window)
    found = covsense.sense(x.real if real else x, window, lags, method, 0.02, "white")
    assert_rate(found.detected, 0.02)
    assert_rate(found.p_value < 0.2, 0.2, slack=1.08)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"pfa": 5}, "pfa=5.*percent"),
        ({"pfa": np.nan}, "pfa=nan"),
        ({"method": "mmee"}, "'mmee'.*auto, mme"),
        ({"noise": "pink"}, "noise='pink'"),
        ({"noise": -80}, "noise=-80.*dB"),
        ({"noise": [1]}, "noise=.*NoiseProfile"),
        ({"window": 8}, "window=8"),
        ({"method": "mme", "lags": 1}, "lags=1"),
        ({"method": "mme", "lags": 40, "window": 64}, "window=64"),
        ({"sample_rate": 0}, "sample_rate=0"),
        ({"channels": 0}, "channels=0"),
    ],
)
def test_bad_settings_are_named(settings, words):
    for make in (covsense.Sensor, covsense.spectrum_sensor):
        with pytest.raises((ValueError, TypeError), match=words):
            make(**settings)
