# SPDX-License-Identifier: GPL-3.0-or-later
"""Is anything transmitting: covariances, decisions, events and noise profiles."""
