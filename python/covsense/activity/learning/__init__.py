# SPDX-License-Identifier: GPL-3.0-or-later
"""Learns how many transmitters there are, and their signatures, from samples alone."""

from .learn import learn_signatures

__all__ = ["learn_signatures"]
