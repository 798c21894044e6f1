# SPDX-License-Identifier: GPL-3.0-or-later
"""The result of one check."""

import shlex
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    status: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str
    fix: str = ""

    def __str__(self) -> str:
        line = f"{self.status:<5} {self.subject:<10} {self.detail}"
        return f"{line}\n{'fix:':>10}       {self.fix}" if self.fix else line


def command(*words: object) -> str:
    """A line that is safe to paste into a shell."""
    return shlex.join(map(str, words))
