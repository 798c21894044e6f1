# SPDX-License-Identifier: GPL-3.0-or-later
"""Sensing one capture, and reporting on it."""

import argparse
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TextIO

from .. import Event
from ..recordings import Recording
from ..recordings.sigmf_annotations import Annotator
from . import json_report, options, text_report
from .band import BandTally
from .progress import progress_bar, write_line
from .scan import Tally, scan


class Sensing:
    """One run of `covsense sense`. Making it checks all that can be checked before the work."""

    def __init__(self, path: Path, source: Recording, args: argparse.Namespace) -> None:
        self._path, self._source, self._args = path, source, args
        self._window = options.window_of(args)
        if len(source) < self._window:
            raise ValueError(self._too_short())
        self._annotator = Annotator(path, source, self._window) if args.annotate else None
        self._sensor = options.make_sensor(path, source, args)
        self.tally = Tally()
        if args.subbands:
            self.tally.band = BandTally(args.subbands, source.sample_rate)

    @property
    def warning(self) -> str | None:
        complaint = self.tally.complaint
        return f"{self._path}: some windows are invalid: {complaint}" if complaint else None

    def report(self, output: TextIO, name: Path | None = None) -> None:
        """Does the work. With a `name`, it is one capture of many, and shows no progress."""
        with closing(self._events(quiet=name is not None)) as events:
            if self._args.json:
                rows = (event._asdict() for event in events)
                json_report.write_json(rows, lambda: self._fields(name or self._path), output)
            else:
                self._write_table(events, name or Path(self._path.name), output)

    def _events(self, quiet: bool) -> Generator[Event, None, None]:
        with progress_bar(len(self._source), hidden=quiet) as advance:
            for event in scan(self._source, self._sensor, self.tally, advance):
                if self._annotator:
                    self._annotator.add(event)
                yield event
        if self.tally.valid == 0:
            cause = self.tally.complaint
            raise ValueError(
                f"{self._path}: nothing was judged: its {self.tally.windows} windows are invalid: "
                f"{cause or 'their samples are all zero, NaN, infinite or out of range'}"
            )
        if self._annotator:
            self._annotator.write()

    def _too_short(self) -> str:
        return (
            f"{self._path}: nothing was judged: its {len(self._source)} samples do not fill a "
            f"window of {self._window}; give a smaller --window"
        )

    def _write_table(self, events: Iterator[Event], name: Path, output: TextIO) -> None:
        print(f"{name}: {text_report.facts(self._source)}", file=output)
        if note := text_report.frequency_note(self._source):
            print(note, file=output)
        for line in text_report.event_table(events, self._source):
            write_line(line, output)
        if self.tally.band:
            print(*text_report.band_table(self.tally.band, self._source), sep="\n", file=output)
        print(f"\n{text_report.summary(self.tally)}", file=output)
        if self._annotator:
            print(f"Annotated {self._annotator.path.name}", file=output)

    def _fields(self, name: Path) -> json_report.Fields:
        tally = self.tally
        fields = {
            **json_report.recording_fields(name, self._source),
            "window": self._window,
            "method": None if tally.band else self._args.method or "auto",
            "pfa": self._args.pfa,
            "windows": tally.windows,
            "invalid_windows": tally.windows - tally.valid,
            "occupied_windows": tally.occupied,
            "occupancy": tally.occupancy,
        }
        if tally.band:
            fields["quietest"] = tally.band.quietest()._asdict()
            fields["subbands"] = [each._asdict() for each in tally.band.subbands()]
        return fields
