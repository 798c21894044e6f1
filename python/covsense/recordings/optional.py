# SPDX-License-Identifier: GPL-3.0-or-later
"""Libraries that only one feature needs."""

import importlib
import shlex
import sys
import sysconfig
from pathlib import Path
from types import ModuleType


def require(package: str, purpose: str) -> ModuleType:
    """Import `package`, or say how to install it."""
    try:
        return importlib.import_module(package)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs the {package} package ({error}); add it with: "
            f"{shlex.quote(sys.executable)} -m pip install {pip_options()}{package}"
        ) from error


def pip_options() -> str:
    """Debian's and Ubuntu's own Python refuses a plain `pip install`."""
    marker = Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    managed = sys.prefix == sys.base_prefix and marker.exists()
    return "--user --break-system-packages " if managed else ""
