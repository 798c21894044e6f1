# SPDX-License-Identifier: GPL-3.0-or-later
"""Which transmitter is on when, from one antenna."""
