# SPDX-License-Identifier: GPL-3.0-or-later
"""Where this copy of the package is, and what it was built for."""

import json
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
SITE = PACKAGE.parents[1]  # the folder that has to be on Python's path


def build_facts() -> dict[str, str]:
    """Its `version`, and the `gnuradio` and `numpy` versions and `python` path of its build."""
    return json.loads((PACKAGE / "build.json").read_text(encoding="utf-8"))
