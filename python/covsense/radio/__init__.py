# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples as they arrive, from a radio or a pipe."""

from .live import LiveSource
from .pipe import Pipe
from .soapy import Radio

__all__ = ["LiveSource", "Pipe", "Radio"]
