# SPDX-License-Identifier: GPL-3.0-or-later
"""The module's own solver, on matrices that are built from their eigenvalues."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import noise

SPECTRA = {
    "equal": lambda size: np.ones(size),
    "nearly equal": lambda size: 1 + 1e-4 * np.arange(size),
    "one strong": lambda size: np.append(np.ones(size - 1), 1e5),
    "two clusters": lambda size: 1 + 999.0 * (np.arange(size) >= size // 2),
    "geometric": lambda size: np.geomspace(1, 1e5, size),
}


@pytest.mark.parametrize("name", SPECTRA)
def test_they_are_good_to_single_precision_of_the_largest(rng, simd_target, name):
    for size in (2, 3, 5, 8, 17, 33, 64):
        values, window = SPECTRA[name](size), 4 * size
        draws = noise(rng, size * window).reshape(window, size).astype(complex)
        rows = np.linalg.qr(draws - draws.mean(axis=0))[0].T
        for mixing in (np.eye(size), np.linalg.qr(rng.standard_normal((size, size)))[0]):
            x = mixing * np.sqrt(values * window) @ rows
            (found,) = covsense.count_sources(x, window, method="mdl").eigenvalues
            np.testing.assert_allclose(found[::-1], values, rtol=0, atol=3e-6 * values[-1])
