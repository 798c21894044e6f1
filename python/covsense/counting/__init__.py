# SPDX-License-Identifier: GPL-3.0-or-later
"""How many sources there are."""
