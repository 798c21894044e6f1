# SPDX-License-Identifier: GPL-3.0-or-later
"""Qt with no screen."""

import functools

from PyQt5 import QtWidgets


@functools.cache
def application():
    return QtWidgets.QApplication.instance() or QtWidgets.QApplication(
        ["tests", "-platform", "offscreen"]
    )
