# SPDX-License-Identifier: GPL-3.0-or-later
from dataclasses import replace

import numpy as np
import pytest
from gnuradio.covsense import planning
from gnuradio.covsense.simulation import emission, noise
from scipy import optimize, stats

TONE = planning.tone()


def energy_detection(snr_db, samples, pfa, parts=2, level=1.0):
    """The noncentral chi-squared law of a tone's energy in noise of power `level`."""
    n = parts * samples
    return stats.ncx2.sf(stats.chi2.isf(pfa, n) / level, n, n * 10 ** (snr_db / 10) / level)


@pytest.mark.parametrize(("real", "segments"), [(False, 1), (True, 1), (False, 4)])
def test_energy_follows_its_closed_form(real, segments):
    study = planning.Study(planning.tone(real=real), 256, 1, pfa=0.1, trials=2000)
    snrs = np.arange(-16.0, -3, 2)
    curve = study.curves({"e": {"method": "energy", "segments": segments}}, snrs)["e"]

    def law(snr_db, pfa=0.1):
        return energy_detection(snr_db, 256 * segments, pfa, 1 if real else 2)

    np.testing.assert_allclose(curve.detection, law(snrs), atol=0.04)
    assert curve.false_alarms == pytest.approx(0.1, abs=0.025)
    needed = optimize.brentq(lambda snr_db: law(snr_db) - 0.9, -20, 0)
    assert curve.snr_needed(0.9) == pytest.approx(needed, abs=0.3)
    rates, detection = curve.roc(-10)
    np.testing.assert_allclose(detection[:-1], law(-10, rates[:-1]), atol=0.05)


def test_uncertainty_raises_energys_false_alarms_and_walls_it_off():
    study = planning.Study(TONE, pfa=0.05, trials=1500, uncertainty_db=1)
    curves = study.curves(
        {"energy": {"method": "energy", "lags": 1}, "mme": {"method": "mme"}}, [-10]
    )
    levels = 10 ** np.linspace(-0.1, 0.1, 201)
    expected = energy_detection(-99, 1024, 0.05, level=levels).mean()
    assert curves["energy"].false_alarms == pytest.approx(expected, abs=0.04)
    assert curves["mme"].false_alarms == pytest.approx(0.05, abs=0.025)
    assert curves["energy"].detection[0] < 0.35 and curves["mme"].detection[0] > 0.95
    assert curves["energy"].snr_needed() is None


def test_the_window_needed_follows_the_closed_form():
    study = planning.Study(TONE, lags=1, pfa=0.1, trials=1000)
    exact = optimize.brentq(lambda n: energy_detection(-10, n, 0.1) - 0.9, 64, 1e4)
    assert 0.85 * exact < study.window_needed("energy", -10) < 1.4 * exact
    assert study.window_needed("energy", -10, longest=300) is None


def test_knowing_the_signal_helps():
    curves = planning.Study(TONE, trials=200).curves(["ec", "ec-blind", "energy"], [-15])
    ec, blind, energy = (curve.detection[0] for curve in curves.values())
    assert min(ec, blind) > energy + 0.4


@pytest.mark.parametrize("real", [False, True])
def test_generated_spectra(real):
    def spectrum(waveform):
        return np.abs(np.fft.fft(waveform.samples[0]) / waveform.samples.size) ** 2

    assert np.mean(spectrum(planning.band(0.2, real)) > 1e-11) == pytest.approx(0.2, abs=1e-3)
    tv = spectrum(planning.television(real))
    pilot = tv[tv > 0.01].sum()
    assert tv.sum() == pytest.approx(1, abs=1e-3)
    assert 10 * np.log10(pilot / (1 - pilot)) == pytest.approx(-11.3, abs=0.15)


def test_a_capture_gives_only_its_transmissions(rng):
    x = noise(rng, 2, 2**17)
    with pytest.raises(ValueError, match="no transmission"):
        planning.captured(x)
    x[:, 40960:61440] += emission(rng, 20480, 0.2, 0.05, 20)
    waveform = planning.captured(x)
    assert waveform.samples.shape == (2, 20480)
    detection = planning.Study(waveform, trials=50).curves(["ec"], [-35, -8])["ec"].detection
    assert detection[0] < 0.2 and detection[1] == 1


def test_the_seed_decides_the_noise():
    study = planning.Study(TONE, trials=20)
    first, again, other = (
        each.curves(["mme"], [-15])["mme"].with_signal["statistic"].tolist()
        for each in (study, study, replace(study, seed=1))
    )
    assert first == again != other
