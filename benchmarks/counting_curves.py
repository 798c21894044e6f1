# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws the probability of the right count against snapshots, for each method."""

from pathlib import Path

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation import noise
from matplotlib.figure import Figure

ANTENNAS, POWERS, ALPHA, TRIALS = 10, np.array([1, 0.4]), 0.005, 400
SNAPSHOTS = (50, 100, 200, 400, 800, 1600, 3200)
RECEIVERS = {
    "equal noise, declared white": (0, "white"),
    "gains within 1 dB, default noise": (1, "learn"),
}


def main() -> None:
    rng = np.random.default_rng(0)
    steering = np.exp(2j * np.pi * np.outer(np.arange(ANTENNAS), [0.1, 0.4])) * np.sqrt(
        POWERS / ANTENNAS
    )
    length = TRIALS * max(SNAPSHOTS)
    clean = noise(rng, ANTENNAS, length) + steering @ noise(rng, len(POWERS), length)
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for axes, (title, (mismatch_db, model)) in zip(
        figure.subplots(1, 2, sharey=True), RECEIVERS.items(), strict=True
    ):
        x = (clean * 10 ** (np.linspace(-mismatch_db, mismatch_db, ANTENNAS)[:, None] / 20)).astype(
            np.complex64
        )
        for method in covsense.COUNTING_METHODS:
            counts = (
                covsense.count_sources(x[:, : TRIALS * n], n, method, ALPHA, model).count
                for n in SNAPSHOTS
            )
            right = [np.mean(count == len(POWERS)) for count in counts]
            axes.semilogx(SNAPSHOTS, right, "o-" if method == "auto" else ".--", label=method)
            print(f"{title}: {method:7}", *(f"{share:.2f}" for share in right))
        axes.set(title=title, xlabel="snapshots", ylabel="probability of the right count")
        axes.grid(alpha=0.3)
    figure.axes[0].legend()
    figure.savefig(Path(__file__).parents[1] / "docs/images/counting.png", dpi=90)


if __name__ == "__main__":
    main()
