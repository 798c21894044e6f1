# SPDX-License-Identifier: GPL-3.0-or-later
"""Drawing curves. No display is needed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .curves import Curve


def plot(
    curves: Mapping[str, Curve], roc_snr_db: float, title: str = "", figure: Any = None
) -> Any:
    """Draws detection against SNR, and ROC curves, on a Matplotlib figure, which it returns."""
    if figure is None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(11, 4.2), layout="constrained")
    by_snr, roc = figure.subplots(1, 2, sharey=True)
    for number, (label, curve) in enumerate(curves.items()):
        style = {"marker": "osv^D<>xP*+"[number % 11], "markersize": 4, "label": label}
        by_snr.plot(curve.snr_db, curve.detection, **style)
        roc.semilogx(*curve.roc(roc_snr_db), markevery=4, **style)
        nearest = curve.snr_db[abs(curve.snr_db - roc_snr_db).argmin()]
        by_snr.set_title(f"At a false-alarm rate of {curve.pfa:g}")
        roc.set_title(f"At an SNR of {nearest:g} dB")
    by_snr.set(xlabel="SNR (dB)", ylabel="Detection rate", ylim=(-0.02, 1.02))
    roc.set(xlabel="False-alarm rate")
    roc.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    for axes in by_snr, roc:
        axes.grid(alpha=0.3)
    figure.suptitle(title.replace("$", r"\$"))
    return figure
