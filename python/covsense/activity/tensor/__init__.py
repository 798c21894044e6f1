# SPDX-License-Identifier: GPL-3.0-or-later
"""Transmitters from trispectrum slices, by Mueller-Smith's block-partitioned decomposition."""

from .decomposition import Decomposition, decompose_slices
from .learning import learn_by_tensor

__all__ = ["Decomposition", "decompose_slices", "learn_by_tensor"]
