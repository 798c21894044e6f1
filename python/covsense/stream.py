# SPDX-License-Identifier: GPL-3.0-or-later
"""What the piece-by-piece classes share."""

from __future__ import annotations

from typing import Any


class Stream:
    """Tells a kernel what happens to its stream, as tags tell a block."""

    _kernel: Any

    @property
    def complaint(self) -> str:
        """Why windows cannot be judged at present, such as a profile of another tuning."""
        return self._kernel.complaint

    def retune(self, frequency: float) -> None:
        """The next sample is tuned to this many Hz."""
        self._kernel.timeline.retune(self._kernel.position, frequency)

    def set_time(self, seconds: float) -> None:
        """The next sample was taken at this time. A jump marks a gap."""
        self._kernel.timeline.set_time(self._kernel.position, seconds)

    def mark_gap(self) -> None:
        """Samples were lost before the next one."""
        self._kernel.timeline.mark_gap(self._kernel.position)

    def reset(self) -> None:
        """Learns the noise anew, after the settling time."""
        self._kernel.timeline.reset(self._kernel.position)
