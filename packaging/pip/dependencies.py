# SPDX-License-Identifier: GPL-3.0-or-later
"""The wheel's dependencies, with NumPy held to the major version that GNU Radio runs on.

A GNU Radio built for NumPy 1 cannot load NumPy 2, which pip would otherwise install for the newest
SciPy or pyqtgraph.
"""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def dynamic_metadata(settings: Mapping[str, Any], _project: object) -> dict[str, list[str]]:
    return {"dependencies": [f"numpy=={_numpy_major()}.*", *settings["others"]]}


def dynamic_wheel(_settings: object) -> dict[str, bool]:
    return {"dependencies": True}  # they depend on the machine that builds the wheel


def _numpy_major() -> str:
    # The Python under this environment, with neither pip's isolation nor the user's packages.
    python = Path(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info))
    code = "import gnuradio.gr, numpy; print(numpy.__version__)"
    done = subprocess.run([python, "-I", "-c", code], capture_output=True, text=True)
    if done.returncode:
        sys.exit(
            f"{done.stderr}\ngr-covsense: {python} cannot import GNU Radio, which pip cannot"
            " install. Use pip in GNU Radio's conda environment, or in an environment made from"
            " its Python, such as: /usr/bin/python3 -m venv --system-site-packages FOLDER"
        )
    return done.stdout.split(".")[0]
