# SPDX-License-Identifier: GPL-3.0-or-later
"""What sensing returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Event(NamedTuple):
    """One transmission."""

    start: int
    """The first sample of its first window."""
    stop: int
    """One past the last sample of its last window."""
    snr_db: float
    """Its mean power over that of the noise in the whole band."""
    frequency: float
    """The centre of its band: Hz with the tuning, or cycles per sample if no rate is known."""
    bandwidth: float
    standing: bool
    """It was already on when observation began."""
    time: float | None
    """Of its first sample, in seconds, if the stream told the time."""
    tuning: float | None


@dataclass(frozen=True)
class Detections:
    """One value for each window, and the transmissions found."""

    detected: NDArray[np.bool_]
    valid: NDArray[np.bool_]
    """False where a window could not be judged. Such a window is not known to be free."""
    standing: NDArray[np.bool_]
    """Detected, whatever the statistic says, because the background itself holds a signal."""
    statistic: NDArray[np.float32]
    threshold: NDArray[np.float32]
    snr_db: NDArray[np.float32]
    p_value: NDArray[np.float32]
    """The probability that noise gives a statistic this large."""
    events: list[Event]
