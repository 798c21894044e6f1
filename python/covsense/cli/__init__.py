# SPDX-License-Identifier: GPL-3.0-or-later
"""The `covsense` command."""

from .program import main

__all__ = ["main"]
