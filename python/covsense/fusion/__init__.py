# SPDX-License-Identifier: GPL-3.0-or-later
"""Cooperative sensing: sensors send reports, and a center decides from all of them."""

from .blocks import fusion_center, report_finder, sensor_reporter
from .fuser import Decision, Fuser
from .report import Report
from .reporter import Reporter
from .rules import FUSION_RULES

__all__ = [
    "FUSION_RULES",
    "Decision",
    "Fuser",
    "Report",
    "Reporter",
    "fusion_center",
    "report_finder",
    "sensor_reporter",
]
