# SPDX-License-Identifier: GPL-3.0-or-later
"""The LMMSE Trainer block, which joins Covariance to the LMMSE Estimator."""

from __future__ import annotations

from .._checks import as_choice, as_whole
from .._native import MAX_CHANNELS, native

_STATES = ("start", "input", "interference", "mixed", "hold")


class covariance_messages(native.covariance_messages):
    """Covariances in; the mean of each `average` of them out, on "interference" or "mixed".

    `state` says what the matrices hold: "interference" alone, the signal "mixed" with it, or "hold"
    to use none. "start" is "interference" for one message, and "mixed" after it. With "input", a
    second input has a byte for each matrix: 0 for interference, 1 for mixed and any other to hold.
    The matrices on each side of a change of state may hold both, and are left out, as are those
    that are not finite.
    """

    def __init__(self, channels: int = 4, average: int = 16, state: str = "start") -> None:
        super().__init__(
            as_whole("channels", channels, 1, MAX_CHANNELS),
            as_whole("average", average, 1, 10**9),
            as_choice("state", state, _STATES),
        )
