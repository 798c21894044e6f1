# SPDX-License-Identifier: GPL-3.0-or-later
"""Each statistic against its definition, and its threshold against noise."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import cheap_receiver, emission, noise
from scipy import linalg, stats
from support import assert_rate, covariance_by_definition


def model(channels, lags):
    return np.kron(np.ones((channels, channels)), linalg.toeplitz(0.5 * 0.8 ** np.arange(lags)))


def settings_for(method, channels, lags):
    signal = {"signal": model(channels, lags)} if method in ("ec", "ftm") else {}
    return {"method": method, "lags": lags, **signal}


def ec_weights(signal, rank=None):
    values, vectors = linalg.eigh(np.eye(len(signal)) + signal)
    best = np.argsort(values + 1 / values)[::-1][:rank]
    return (vectors[:, best] * (1 - 1 / values[best])) @ vectors[:, best].T


# Of the covariance r and the signal model s, both in units of the noise power.
DEFINITIONS = [
    ({"method": "mme"}, lambda r, s: np.linalg.cond(r)),
    ({"method": "agm"}, lambda r, s: np.trace(r) / len(r) / linalg.det(r) ** (1 / len(r))),
    ({"method": "glrt"}, lambda r, s: linalg.norm(r, 2) / np.trace(r)),
    ({"method": "john"}, lambda r, s: np.trace(r @ r) / np.trace(r) ** 2),
    ({"method": "hadamard"}, lambda r, s: -np.log(linalg.det(r) / np.prod(np.diag(r)))),
    ({"method": "energy"}, lambda r, s: np.trace(r) / len(r)),
    ({"method": "fmd"}, lambda r, s: np.trace(r)),
    ({"method": "fmd", "function": "square"}, lambda r, s: np.trace(r @ r)),
    ({"method": "fmd", "function": "sqrt"}, lambda r, s: np.trace(linalg.sqrtm(r))),
    ({"method": "fmd", "function": "log"}, lambda r, s: np.log(linalg.det(np.eye(len(r)) + r))),
    ({"method": "ec"}, lambda r, s: np.trace(s @ linalg.inv(s + np.eye(len(s))) @ r)),
    ({"method": "ec", "signal_rank": 1}, lambda r, s: np.trace(ec_weights(s, 1) @ r)),
    (
        {"method": "ec", "noise": "white"},
        lambda r, s: np.trace(s @ r) / linalg.norm(s, 2) / np.trace(r),
    ),
    (
        {"method": "ftm"},
        lambda r, s: abs(np.vdot(linalg.eigh(s)[1][:, -1], linalg.eigh(r)[1][:, -1])),
    ),
]


@pytest.mark.parametrize(("settings", "definition"), DEFINITIONS)
@pytest.mark.parametrize(("channels", "lags"), [(2, 1), (2, 3)])
def test_statistics_match_their_definitions(rng, settings, definition, channels, lags):
    x = noise(rng, channels, 3000) + emission(rng, 3000, 0.05, 0.2, 5)
    settings = {"noise": 2.0} | settings_for(settings["method"], channels, lags) | settings
    expected = definition(covariance_by_definition(x, lags) / 2, model(channels, lags) / 2)
    assert covsense.sense(x, 3000, **settings).statistic[0] == pytest.approx(
        expected.real, rel=1e-4
    )


@pytest.mark.parametrize("lags", [5, 33])
def test_every_instruction_set_finds_the_eigenvalues(simd_target, rng, lags):
    x = noise(rng, 3000) + emission(rng, 3000, 0.05, 0.2, 5)
    found = covsense.sense(x, 3000, lags, "mme", noise="white")
    assert found.statistic[0] == pytest.approx(
        np.linalg.cond(covariance_by_definition(x, lags)), rel=1e-4
    )


@pytest.mark.parametrize(
    ("pfa", "slack"), [(0.1, 1.05), (0.01, 1.15), (1e-4, 1.5), (1e-6, 1.5), (1e-9, 2)]
)
def test_far_tails_match_closed_forms(rng, pfa, slack):
    def threshold(channels, window, method):
        return covsense.sense(noise(rng, channels, window), window, 1, method, pfa, 1.0).threshold[
            0
        ]

    true_rates = [
        stats.gamma.sf(500 * threshold(1, 500, "energy"), 500),
        stats.beta.cdf(np.exp(-threshold(2, 64, "hadamard")), 63, 1),
        stats.beta.sf((2 * threshold(2, 200, "glrt") - 1) ** 2, 1.5, 199),
    ]
    assert np.abs(np.log(np.divide(true_rates, pfa))).max() < np.log(slack)


@pytest.mark.parametrize("method", ["auto", "mme", "fmd", "ftm"])
@pytest.mark.parametrize(
    ("memory", "spacing"),
    [
        ({"hop": 16}, 4),
        ({"segments": 4}, 4),
        ({"forgetting": 0.6, "hop": 40}, 6),
        ({"remove_dc": True}, 1),
    ],
)
def test_overlap_and_memory_keep_the_rate_asked(rng, method, memory, spacing):
    x = noise(rng, 10_000 * spacing * memory.get("hop", 64))
    found = covsense.sense(x, 64, pfa=0.03, noise=1.0, **settings_for(method, 1, 4), **memory)
    assert_rate(found.detected[::spacing], 0.03)


@pytest.mark.parametrize("method", covsense.METHODS)
@pytest.mark.parametrize("measured", [False, True])
def test_every_method_works_on_a_real_receiver(rng, method, measured):
    known = (
        covsense.NoiseProfile.measure(cheap_receiver(noise(rng, 2**21))) if measured else "learn"
    )
    x = noise(rng, 3100 * 512)
    x[3000 * 512 :] += emission(rng, 100 * 512, 0.02, 0.1)
    found = covsense.sense(
        cheap_receiver(x), 512, pfa=0.05, noise=known, **settings_for(method, 1, 8)
    )
    assert_rate(found.detected[:3000], 0.05, slack=1.4)
    assert found.detected[3000:].mean() > 0.95


@pytest.mark.parametrize(("channels", "width"), [(1, 0), (1, 0.1), (1, 0.4), (4, 0), (4, 0.1)])
def test_the_default_beats_mme(rng, width, channels):
    snr_db = {0: -22, 0.1: -16, 0.4: -13}[width] - 4 * (channels > 1)
    x = noise(rng, channels, 300 * 4096) + emission(rng, 300 * 4096, 0.2, width, snr_db)
    default, mme = (
        covsense.sense(x, 4096, None, m, 0.01, "white").detected.mean() for m in ("auto", "mme")
    )
    assert default > mme


@pytest.mark.parametrize("method", covsense.METHODS)
@pytest.mark.parametrize(
    ("channels", "lags", "window", "real"),
    [(1, 8, 64, False), (3, 1, 40, False), (2, 4, 256, True)],
)
def test_white_noise_gives_the_rate_asked(rng, method, channels, lags, window, real):
    x = noise(rng, channels, 12_000 * window)
    found = covsense.sense(
        x.real if real else x,
        window,
        pfa=0.02,
        noise=0.5 if real else 1.0,
        **settings_for(method, channels, lags),
    )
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
        ({"method": "ec"}, "signal=None"),
        ({"signal": np.eye(2)}, "takes no signal"),
        ({"method": "ec", "signal": np.eye(4), "lags": 8}, "signal=.*size 4"),
        ({"method": "ec", "signal": np.eye(4)}, "white signal"),
        ({"method": "ftm", "signal": [[1, 5], [0, 1]]}, "Hermitian"),
        ({"method": "energy", "noise": "white"}, "needs a level"),
        ({"method": "fmd", "function": "cube"}, "function='cube'"),
        ({"hop": 2000}, "hop=2000"),
        ({"forgetting": 1}, "forgetting=1"),
    ],
)
def test_bad_settings_are_named(settings, words):
    for make in (covsense.Sensor, covsense.spectrum_sensor):
        with pytest.raises((ValueError, TypeError), match=words):
            make(**settings)
