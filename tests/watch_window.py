# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a generated Qt flowgraph until its window is seen to change, then closes it as a user would.

usage: watch_window.py FLOWGRAPH.py
"""

import runpy
import sys
import time
from pathlib import Path

from PyQt5 import QtCore

SETTLE_MS, LOOK_MS, PATIENCE_S = 700, 200, 60

script = Path(sys.argv.pop())
generated = runpy.run_path(str(script))
pictures = []


class Watched(generated[script.stem]):
    def show(self):
        super().show()
        self.deadline = time.monotonic() + PATIENCE_S
        QtCore.QTimer.singleShot(SETTLE_MS, self.look)

    def look(self):
        pictures.append(self.grab().toImage())
        if pictures[-1] != pictures[0] or time.monotonic() > self.deadline:
            self.close()
        else:
            QtCore.QTimer.singleShot(LOOK_MS, self.look)


generated["main"](Watched)
if pictures[-1] == pictures[0]:
    sys.exit("the window never changed")
