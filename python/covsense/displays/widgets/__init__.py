# SPDX-License-Identifier: GPL-3.0-or-later
"""The views' widgets. Everything here runs in the GUI thread."""

# pyqtgraph takes the Qt that is already imported, and GNU Radio's windows are Qt 5's.
import PyQt5.QtWidgets  # noqa: F401
