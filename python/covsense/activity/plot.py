# SPDX-License-Identifier: GPL-3.0-or-later
"""A picture of a survey: spectrogram, timeline and each transmitter's spectrum."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from .survey import Survey


def draw(survey: Survey, sample_rate: float | None) -> Figure:
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    axes = figure.subplot_mosaic(
        [["air", "spectra"], ["timeline", "."]],
        gridspec_kw={"width_ratios": [4, 1], "height_ratios": [2, 1]},
    )
    air, timeline, spectra = axes["air"], axes["timeline"], axes["spectra"]
    timeline.sharex(air)
    spectra.sharey(air)
    rate, band = sample_rate or 1, sample_rate / 1e3 if sample_rate else 1
    frequencies = (np.arange(survey.bins) / survey.bins - 0.5) * band
    half_bin, floor = band / survey.bins / 2, np.mean(survey.floor)

    def decibels(power: np.ndarray) -> np.ndarray:
        return 10 * np.log10(np.maximum(power / floor, 0.1))

    extent = (
        0,
        survey.slots * survey.slot / rate,
        frequencies[0] - half_bin,
        frequencies[-1] + half_bin,
    )
    air.imshow(
        decibels(survey.spectrogram.T),
        origin="lower",
        aspect="auto",
        extent=extent,
        cmap="magma",
        vmin=-3,
    )
    for number, spectrum in survey.spectra.items():
        spectra.plot(decibels(spectrum), frequencies, color=f"C{number}")
        spans = [
            (p.start / rate, (p.stop - p.start) / rate)
            for p in survey.packets
            if p.transmitter == number
        ]
        timeline.broken_barh(spans, (number - 0.4, 0.8), color=f"C{number}")
    air.set_ylabel("offset (kHz)" if sample_rate else "cycles per sample")
    spectra.set_xlabel("dB over the noise")
    timeline.set(
        xlabel="seconds" if sample_rate else "samples",
        ylabel="transmitter",
        yticks=sorted(survey.spectra),
    )
    return figure
