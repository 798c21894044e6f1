# SPDX-License-Identifier: GPL-3.0-or-later
"""The picture of a source's events, titled as the commands do."""

from collections.abc import Mapping
from pathlib import Path

from .. import Event
from ..sensing.overview import Overview
from ..sensing.plot import Tuning, save_plot
from . import text_report
from .scan import Source
from .terminal import printable


def save_picture(
    path: Path,
    overview: Overview,
    source: Source,
    name: str,
    found: str,
    numbers: Mapping[Event, int] | None = None,
) -> None:
    caption = f"{text_report.facts(source)}; {found}"
    save_plot(path, overview, Tuning.of(source), printable(name), caption, numbers)
