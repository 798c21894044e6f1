# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio.covsense.activity.features import slot_spectra
from gnuradio.covsense.simulation import emission, noise
from scipy import signal


@pytest.mark.parametrize(("slot", "bins"), [(2048, 64), (64, 16), (2**18, 32), (4096, 1024)])
def test_slot_spectra_are_welchs(simd_target, rng, slot, bins):
    x = (noise(rng, 2 * slot) + emission(rng, 2 * slot, 0.2, 0.1, 10) + 3).reshape(2, slot)
    centred = x.astype(complex) - x.mean(axis=1, keepdims=True, dtype=complex)
    expected = signal.welch(centred, nperseg=bins, detrend=False, return_onesided=False)[1]
    np.testing.assert_allclose(
        slot_spectra(x.ravel(), slot, bins), np.fft.fftshift(expected, 1), rtol=1e-4
    )


def test_bad_and_constant_slots_are_nan(rng):
    x = noise(rng, 5, 1000)
    x[1, 7], x[2, 500], x[3] = np.nan, 1e30, 0.3 + 0.1j
    assert np.isnan(slot_spectra(x.ravel(), 1000)).all(axis=1).tolist() == [0, 1, 1, 1, 0]
