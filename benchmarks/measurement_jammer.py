# SPDX-License-Identifier: GPL-3.0-or-later
"""How far a learned estimator's SINR is below the optimum, on the scene "jammed"."""

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation import scene

SEEDS, LENGTHS = 20, (400, 1024, 16384)
STEERING = np.exp(1j * np.pi * np.arange(4) * np.sin(np.radians(10)))

losses = []
for seed in range(SEEDS):
    y = scene("jammed", seed).astype(complex)
    alone = y[:, :65000] @ y[:, :65000].conj().T
    best = (STEERING.conj() @ np.linalg.solve(alone, STEERING)).real
    for length in LENGTHS:
        pair = (covsense.sample_covariance(part, 1, length)[0] for part in (y, y[:, -length:]))
        w = covsense.lmmse_from_covariances(next(pair), next(pair)).gain[0]
        losses.append(10 * np.log10(best * (w @ alone @ w.conj()).real / abs(w @ STEERING) ** 2))
for length, column in zip(LENGTHS, np.reshape(losses, (SEEDS, -1)).T, strict=True):
    print(f"{length} samples of each: mean {column.mean():.3f} dB, worst {column.max():.3f} dB")
