# SPDX-License-Identifier: GPL-3.0-or-later
"""Choosing a method and a window by simulation.

>>> from gnuradio.covsense import planning
>>> study = planning.Study(planning.tone(), window=1024, pfa=0.01, trials=100)
>>> study.curves(["mme"], snr_db=[-25, -5])["mme"].detection.round().tolist()
[0.0, 1.0]
"""

from .curves import Curve
from .plots import plot
from .study import CHOICES, Study
from .waveforms import Waveform, band, captured, television, tone

__all__ = [
    "CHOICES",
    "Curve",
    "Study",
    "Waveform",
    "band",
    "captured",
    "plot",
    "television",
    "tone",
]
