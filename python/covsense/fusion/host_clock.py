# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeping a count of samples on the computer's clock."""

from __future__ import annotations

import math

_SPAN = 1.0  # seconds between corrections


class HostClock:
    """Samples reach a block after a varying delay, so the promptest tell the time best."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._least = math.inf
        self._since = -math.inf

    def correction(self, counted: float, now: float) -> float:
        """Seconds to add to `counted`, the time by count of a sample that has come by `now`."""
        self._least = min(self._least, now - counted)
        if abs(now - self._since) < _SPAN:
            return 0.0
        error, self._least, self._since = self._least, math.inf, now
        return error if abs(error) > self._tolerance else 0.0
