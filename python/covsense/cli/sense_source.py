# SPDX-License-Identifier: GPL-3.0-or-later
"""Sensing one capture or live source, and reporting on it."""

import argparse
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TextIO

import numpy as np

from .. import ChannelDetections, Detections, Event
from ..radio import LiveSource, Radio
from ..recordings import Recording
from ..recordings.sigmf_annotations import Annotator
from ..sensing.overview import Overview
from . import json_report, options, text_report
from .band import BandTally
from .progress import progress_bar, samples_expected, write_line
from .quantities import plural
from .scan import Source, Tally, scan
from .terminal import printable

FRAME = 1024  # samples that the receiver model needs before it knows anything


class Sensing:
    """One run of `covsense sense`. Making it checks all that can be checked before the work."""

    def __init__(self, path: Path, source: Source, args: argparse.Namespace) -> None:
        self._path, self._source, self._args = path, source, args
        self._window = options.window_of(args)
        self._live = isinstance(source, LiveSource)
        self._annotator = None
        if isinstance(source, Recording):
            self._check_length()
            self._annotator = Annotator(path, source, self._window) if args.annotate else None
        self._overview = Overview(args.hop or self._window, args.subbands) if args.plot else None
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
                write = json_report.stream_json if self._live else json_report.write_json
                write(rows, lambda: self._fields(name or self._path), output)
            else:
                self._write_table(events, name or Path(self._path.name), output)

    def _events(self, quiet: bool) -> Generator[Event, None, None]:
        def watch(chunk: np.ndarray, found: Detections | ChannelDetections) -> None:
            if self._overview:
                self._overview.add(chunk, found)
            advance(chunk.shape[-1])

        with (
            progress_bar(samples_expected(self._source), hidden=quiet) as advance,
            closing(scan(self._source, self._sensor, self.tally, watch)) as events,
        ):
            for event in events:
                if self._annotator:
                    self._annotator.add(event)
                if self._overview:
                    self._overview.add_event(event)
                yield event
        self._check_length()
        if self.tally.valid == 0:
            cause = self.tally.complaint
            if not cause and len(self._source) < FRAME:
                cause = f"it takes {FRAME} samples to learn the noise; give --noise"
            raise ValueError(
                f"{self._path}: nothing was judged: its {self.tally.windows} windows are invalid: "
                f"{cause or 'their samples are all zero, NaN, infinite or out of range'}"
            )
        if self._annotator:
            self._annotator.write()
        if self._overview:
            self._plot(self._overview)

    def _check_length(self) -> None:
        if len(self._source) == 0:
            raise ValueError(f"{self._path}: nothing was judged: no samples came")
        if len(self._source) < self._window:
            raise ValueError(
                f"{self._path}: nothing was judged: its {len(self._source)} samples do not fill a "
                f"window of {self._window}; give a smaller --window"
            )

    def _plot(self, overview: Overview) -> None:
        from .picture import save_picture

        overview.lines, found = self.tally.all_lines(), plural(self.tally.events, "event")
        save_picture(self._args.plot, overview, self._source, self._path.name, found)

    def _write_table(self, events: Iterator[Event], name: Path, output: TextIO) -> None:
        print(f"{printable(name)}: {text_report.facts(self._source)}", file=output)
        if note := text_report.frequency_note(self._source):
            print(note, file=output)
        if self._live:
            output.flush()
        for line in text_report.event_table(events, self._source):
            write_line(line, output)
            if self._live:
                output.flush()
        for line in text_report.line_table(self.tally.all_lines(), self._source):
            print(line, file=output)
        if self.tally.band:
            print(*text_report.band_table(self.tally.band, self._source), sep="\n", file=output)
        print(f"\n{text_report.summary(self.tally)}", file=output)
        if self._annotator:
            print(f"Annotated {printable(self._annotator.path.name)}", file=output)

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
            "lines": [line._asdict() for line in tally.all_lines()],
        }
        if isinstance(self._source, Radio):
            fields.update(gain=self._source.gain, overflows=self._source.gaps)
        if tally.band:
            quietest = tally.band.quietest()
            fields["quietest"] = quietest and quietest._asdict()
            fields["subbands"] = [each._asdict() for each in tally.band.subbands()]
        return fields
