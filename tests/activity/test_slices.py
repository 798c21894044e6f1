# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio.covsense.activity.slices import trispectrum_slice
from gnuradio.covsense.simulation.signals import noise


def by_definition(slots, bins):
    slots = slots - slots.mean(axis=1, keepdims=True, dtype=complex)
    taper = np.hanning(bins + 1)[:-1]
    frames = slots[:, : slots.shape[1] // bins * bins].reshape(-1, bins) * taper
    z = np.fft.fftshift(np.fft.fft(frames), axes=1) / np.linalg.norm(taper)
    k, power = len(z), np.abs(z) ** 2
    gaussian = np.outer(power.mean(axis=0), power.mean(axis=0))
    gaussian += np.abs(z.T @ z.conj() / k) ** 2 + np.abs(z.T @ z / k) ** 2
    return ((k + 2) * (power.T @ power) / k - k * gaussian) / (k - 1)


@pytest.fixture
def x():
    rng = np.random.default_rng(0)
    return (np.repeat(rng.choice([-1, 1], 5000), 4) + noise(rng, 20_000) + 2j).astype("F")


@pytest.mark.parametrize("bins", [4, 6, 32, 64])
def test_matches_the_definition(x, bins):
    assert np.allclose(trispectrum_slice(x, bins), by_definition(x[None], bins), atol=1e-3)
    chosen = x[: 19 * 1001].reshape(19, 1001)[[0, 7, 18]]
    found = trispectrum_slice(x, bins, 1001, [0, 7, 18])
    assert np.allclose(found, by_definition(chosen, bins), atol=1e-3)


def test_a_tone_reads_minus_its_power_squared_at_its_own_frequency():
    found = trispectrum_slice(np.exp(2j * np.pi * (5 / 32 + 1e-3) * np.arange(2**15)))
    assert found[21, 21] == found.min() == pytest.approx(-((32 / 1.5) ** 2), rel=0.01)


def test_noise_reads_zero_even_from_eight_frames():
    captures = noise(np.random.default_rng(1), 256 * 1000).reshape(1000, 256)
    assert abs(np.mean([trispectrum_slice(each) for each in captures])) < 0.005


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_scales_with_the_fourth_power(x, scale):
    assert np.allclose(trispectrum_slice(x * scale) / scale**4, trispectrum_slice(x), atol=1e-3)


def test_bad_slots_are_left_out(x):
    x[10], x[5000], x[8000:12_000] = np.nan, np.inf, 3
    assert np.array_equal(trispectrum_slice(x, 32, 4000), trispectrum_slice(x, 32, 4000, [3, 4]))
    assert np.isnan(trispectrum_slice(x)).all()
    assert np.isnan(trispectrum_slice(x, 32, 4000, [])).all()


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("bins", {"bins": 33}),
        ("slot", {"slot": 8}),
        ("slot", {"slots": [0]}),
        ("slots", {"slot": 4000, "slots": [5]}),
        ("slots", {"slot": 4000, "slots": [-1]}),
        ("slots", {"slot": 4000, "slots": [True, False]}),
    ],
)
def test_refuses_bad_arguments(x, name, settings):
    with pytest.raises(ValueError, match=f"^{name}="):
        trispectrum_slice(x, **settings)
