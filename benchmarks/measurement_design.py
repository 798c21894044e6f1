# SPDX-License-Identifier: GPL-3.0-or-later
"""Jain, Soni and Haupt's experiment: SNR against energy, for each design and way of recovery."""

import argparse
from itertools import product
from typing import Any

import numpy as np
from gnuradio import covsense

SIZE, MODELS, RANK = 100, 10, 6
ROWS, ENERGIES = (20, 40, 60, 80), (1e1, 1e2, 1e3, 1e4, 1e5)


def snr_db(x: np.ndarray, estimate: np.ndarray) -> float:
    return float(10 * np.log10(np.sum(x**2) / np.sum((estimate - x) ** 2)))


def plot(snr: dict[Any, float], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 8), layout="constrained")
    panels = figure.subplots(3, len(ROWS), sharex=True, sharey="row")
    for (recovery, rows), axes in zip(
        product(covsense.RECOVERY_METHODS, ROWS), panels.flat, strict=True
    ):
        for design, marker in zip(covsense.DESIGN_METHODS, "o+^xs", strict=True):
            curve = [snr[rows, energy, design, recovery] for energy in ENERGIES]
            axes.semilogx(ENERGIES, curve, marker=marker, markersize=4, label=design)
        axes.set(title=f"{recovery}, {rows} rows", xlabel="Energy", ylabel="SNR (dB)")
        axes.label_outer()
        axes.grid(alpha=0.3)
    panels[0, 0].legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--plot", metavar="FILE")
    args = parser.parse_args()

    rng = np.random.default_rng(0)
    signal, clutter = (covsense.Mixture.random(SIZE, MODELS, RANK, True, rng) for _ in range(2))
    x, c = signal.draw(args.trials, rng), clutter.draw(args.trials, rng)
    noise = rng.standard_normal((max(ROWS), args.trials))

    def measured(wanted: np.ndarray, rows: int, energy: float, design: str) -> list[float]:
        a = covsense.design_measurements(signal, clutter, rows=rows, energy=energy, method=design)
        y = a @ (wanted + c) + noise[:rows]
        return [
            snr_db(wanted, covsense.recover(y, a, signal, clutter, each))
            for each in covsense.RECOVERY_METHODS
        ]

    print("SNR in dB:", " / ".join(covsense.RECOVERY_METHODS))
    print("rows, energy", *covsense.DESIGN_METHODS, sep=" | ")
    snr = {}
    for rows, energy in product(ROWS, ENERGIES):
        cells = []
        for design in covsense.DESIGN_METHODS:
            found = measured(x, rows, energy, design)
            for recovery, value in zip(covsense.RECOVERY_METHODS, found, strict=True):
                snr[rows, energy, design, recovery] = value
            cells.append(" / ".join(f"{value:.1f}" for value in found))
        print(f"{rows}, {energy:g}", *cells, sep=" | ", flush=True)
    two = measured(x + signal.draw(args.trials, rng), 40, 1e4, "optimal")
    print("Two signals at once, 40 rows, energy 1e4, optimal:", np.round(two, 1))
    if args.plot:
        plot(snr, args.plot)


if __name__ == "__main__":
    main()
