# SPDX-License-Identifier: GPL-3.0-or-later
"""The C++ blocks, with their settings as keyword arguments."""

from __future__ import annotations

from typing import Any

from .._native import make_settings, native
from ..sensing.blocks import matrix_block_arguments


class source_counter(native.source_counter):
    """An input per channel in; an int32 per window out, and "count" messages when it changes.

    Takes the settings of `count_sources`. Further outputs are optional: valid (byte), noise
    variance (float), eigenvalues (d floats), and the signal and noise projectors (d * d complex).
    """

    def __init__(self, channels: int, **settings: Any) -> None:
        super().__init__(make_settings(native.CountingSettings, channels=channels, **settings))


class rank_estimator(native.rank_estimator):
    """As `source_counter`, from matrices of `size` by `size`, given as to `detector`."""

    def __init__(self, size: int, **settings: Any) -> None:
        super().__init__(*matrix_block_arguments(size, native.CountingSettings, settings))
