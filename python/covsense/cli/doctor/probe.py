# SPDX-License-Identifier: GPL-3.0-or-later
"""Asking a fresh Python, where even a crash is only an answer."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from ..installation import SITE

_SECONDS = 120

# The working folder gives way to the one that is asked for. Imports may print, so the answer
# comes on a last line of its own.
_PROGRAM = """
import json, sys
sys.path[:] = [site for site in sys.argv[1:] if site not in sys.path] + list(filter(None, sys.path))
{code}
print("\\n" + json.dumps(answer), flush=True)
"""


class ProbeError(ValueError):
    """The last words of a probe that gave no answer."""


def ask(code: str, python: str | Path = sys.executable, site: Path | None = SITE) -> Any:
    """What `code` assigns to `answer`, with `site` on Python's path."""
    arguments = [python, "-c", _PROGRAM.format(code=code), *([site] if site else [])]
    try:
        done = subprocess.run(
            arguments, capture_output=True, text=True, errors="replace", timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ProbeError(f"no answer in {_SECONDS} s") from None
    if done.returncode < 0:
        raise ProbeError(f"Python crashed: {signal.strsignal(-done.returncode)}")
    if done.returncode:
        raise ProbeError(done.stderr.strip().rpartition("\n")[2])
    return json.loads(done.stdout.splitlines()[-1])
