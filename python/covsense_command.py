# SPDX-License-Identifier: GPL-3.0-or-later
"""gnuradio.covsense.cli under a second name, by which the `covsense` command starts.

Importing gnuradio.covsense loads NumPy, GNU Radio and the compiled module. `--help` need not wait
for them, and `covsense doctor` has to run when they are broken.
"""

import os

__path__ = [os.path.join(os.path.dirname(__file__), "gnuradio", "covsense", "cli")]
