# SPDX-License-Identifier: GPL-3.0-or-later
"""Compares detectors on 100000 real samples with 32 lags at 10 % false alarms.

Prints the SNR that each needs to detect 90 % of the time, and writes the plot for the manual.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from gnuradio.covsense import planning
from matplotlib.figure import Figure
from scipy import stats

PLOT = Path(__file__).resolve().parents[1] / "docs/images/detectors.png"
SEGMENTS = 8
METHODS = {
    "auto": {"method": "auto", "lags": None},
    "EC": {"method": "ec"},
    "EC, no level": {"method": "ec", "noise": "white"},
    "FTM": {"method": "ftm"},
    "MME": {"method": "mme"},
    "AGM": {"method": "agm"},
    "FMD": {"method": "fmd", "function": "linear"},
    f"FMD, {SEGMENTS} x the data": {"method": "fmd", "function": "linear", "segments": SEGMENTS},
}


def energy_snr_db(samples: int, pfa: float) -> float:
    """What linear FMD, an energy detector, needs by the chi-squared law."""
    return 10 * np.log10(stats.chi2.isf(pfa, samples) / stats.chi2.isf(0.9, samples) - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--plot", type=Path, default=PLOT)
    args = parser.parse_args()

    figure = Figure(figsize=(11, 8), layout="constrained")
    signals = (
        (planning.tone(real=True), range(-38, -15, 2), -26),
        (planning.television(real=True), range(-28, -9, 2), -22),
    )
    for panel, (waveform, snrs, roc_snr_db) in zip(figure.subfigures(2), signals, strict=True):
        study = planning.Study(waveform, window=100_000, lags=32, pfa=0.1, trials=args.trials)
        curves = study.curves(METHODS, snrs)
        planning.plot(curves, roc_snr_db, waveform.name, panel)
        shaken = replace(study, uncertainty_db=0.5).curves(dict(list(METHODS.items())[:-1]), [-20])
        print(f"{waveform.name:20} SNR (dB)  false alarms  with noise within 0.5 dB")
        for label, curve in curves.items():
            needed = curve.snr_needed(0.9)
            snr = f"{needed:.1f}" if needed is not None else "off scale"
            alarms = f"{shaken[label].false_alarms:.2f}" if label in shaken else "-"
            print(f"{label:19} {snr:>9} {curve.false_alarms:13.2f} {alarms:>25}", flush=True)
    for segments in 1, SEGMENTS, 200:
        print(f"FMD, {segments} x the data, calculated: {energy_snr_db(segments * 10**5, 0.1):.1f}")
    figure.savefig(args.plot, dpi=90)


if __name__ == "__main__":
    main()
