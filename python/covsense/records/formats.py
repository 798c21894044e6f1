# SPDX-License-Identifier: GPL-3.0-or-later
"""An event as one line of JSON or CSV."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

VERSION = 1
COLUMNS = (
    *("logged", "label", "event", "id", "start", "stop", "time", "frequency", "bandwidth"),
    *("snr_db", "standing", "tuning", "other", "version"),
)


class JsonLines:
    header = ""

    def __init__(self, first_line: str) -> None:
        """`first_line` is the existing file's, if any."""
        # One more line would ruin a JSON document, such as a noise profile.
        document = first_line.strip() == "{" or first_line.startswith('{"format": "covsense ')
        if document or first_line[:1] not in ("", "{"):
            raise ValueError("it exists and is not a JSON Lines log")

    def line(self, fields: dict[str, Any]) -> str:
        return json.dumps(_plain(fields)) + "\n"


class Csv:
    def __init__(self, first_line: str) -> None:
        """An existing file keeps its order of columns, and any that the user added."""
        self._columns = next(csv.reader(first_line.replace("\0", " ").splitlines()), COLUMNS)
        if not set(COLUMNS) <= set(self._columns):
            raise ValueError(f"it exists and lacks the columns of a CSV log, {','.join(COLUMNS)}")
        self.header = _row(self._columns)

    def line(self, fields: dict[str, Any]) -> str:
        cells = _plain(fields)
        other = {name: cells.pop(name) for name in list(cells) if name not in COLUMNS[:-2]}
        cells.update(version=other.pop("version"), other=other or None)
        return _row(cells.get(name) for name in self._columns)


FORMATS: dict[str, type[JsonLines | Csv]] = {"jsonl": JsonLines, "csv": Csv}


def _plain(value: Any) -> Any:
    """Only what strict JSON has. NaN and infinity become None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(name): _plain(each) for name, each in value.items()}
    if isinstance(value, complex):
        value = [value.real, value.imag]
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _row(values: Iterable[Any]) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(map(_cell, values))
    return row.getvalue()


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value)
    # A spreadsheet would run such text as a formula.
    risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    return f"'{value}" if risky else value
