# SPDX-License-Identifier: GPL-3.0-or-later
"""What the trials of one method say."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rates = NDArray[np.floating]


@dataclass(frozen=True)
class Curve:
    """One method's trials. Each array of trials is (SNRs, trials)."""

    snr_db: Rates
    pfa: float
    uncertain: bool
    """The noise level varied, so the method's own threshold need not give `pfa`."""
    with_signal: NDArray[Any]
    """Trials with the fields `detected`, `statistic` and `p_value`."""
    noise_only: NDArray[Any]

    @property
    def false_alarms(self) -> float:
        """The measured rate at the method's own threshold."""
        return float(self.noise_only["detected"].mean())

    @property
    def detection(self) -> Rates:
        """By SNR. Under noise uncertainty, at the threshold that really gives `pfa`."""
        if self.uncertain:
            return self._detection_at(np.array([self.pfa]))[:, 0]
        return self.with_signal["detected"].mean(axis=1)

    def roc(self, snr_db: float) -> tuple[Rates, Rates]:
        """False-alarm rates, and the detection rates at them, at the nearest SNR of the curve."""
        lowest = 1 / self.noise_only.shape[1] if self.uncertain else min(self.pfa, 1e-4)
        rates = np.geomspace(lowest, 1, 41)
        return rates, self._detection_at(rates)[np.abs(self.snr_db - snr_db).argmin()]

    def snr_needed(self, rate: float = 0.9) -> float | None:
        """The SNR from which detection stays at `rate`, or None if the curve does not cross it."""
        check_rate(rate)
        detection = self.detection
        short = np.flatnonzero(detection < rate)
        if not len(short) or short[-1] == len(detection) - 1:
            return None
        pair = slice(short[-1], short[-1] + 2)
        # On these scales a detection curve is nearly straight.
        edge = min(0.5 / self.with_signal.shape[1], rate, 1 - rate)
        probit = NormalDist().inv_cdf
        levels = [probit(each) for each in detection[pair].clip(edge, 1 - edge)]
        return float(10 * np.log10(np.interp(probit(rate), levels, 10 ** (self.snr_db[pair] / 10))))

    def _detection_at(self, rates: Rates) -> Rates:
        if not self.uncertain:
            return (self.with_signal["p_value"][..., None] <= rates).mean(axis=1)
        thresholds = np.quantile(self.noise_only["statistic"], 1 - rates, axis=1).T
        return (self.with_signal["statistic"][..., None] > thresholds[:, None]).mean(axis=1)


def check_rate(rate: float) -> None:
    if not 0 < rate < 1:
        raise ValueError(f"the detection rate is {rate!r}: must be between 0 and 1, such as 0.9")
