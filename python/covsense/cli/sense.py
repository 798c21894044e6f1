# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense sense`: list the transmissions in a capture."""

import argparse
import sys
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing

from .. import Event
from ..recordings import Recording
from . import json_report, options, text_report
from .progress import progress_bar, write_line
from .scan import Tally, scan


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "sense",
        help="list the transmissions in a capture",
        description="List the transmissions in a capture of any size.",
        epilog="example: covsense sense capture.cu8 --rate 250k --freq 433.92M",
    )
    options.add_recording_options(parser)
    options.add_detector_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object, not a table")
    return parser


def run(args: argparse.Namespace) -> None:
    recording = options.open_recording(args.file, args)
    if len(recording) < args.window:
        raise ValueError(
            f"{args.file}: nothing was judged: its {len(recording)} samples do not fill a window "
            f"of {args.window}; give a smaller --window"
        )
    sensor, tally = options.make_sensor(recording, args), Tally()

    def events() -> Generator[Event, None, None]:
        with progress_bar(len(recording)) as advance:
            yield from scan(recording, sensor, tally, advance)
        if tally.valid == 0:
            cause = tally.complaint or "their samples are all zero, NaN, infinite or out of range"
            raise ValueError(
                f"{args.file}: nothing was judged: its {tally.windows} windows are invalid: {cause}"
            )
        if tally.complaint:
            warnings.warn(f"{args.file}: some windows are invalid: {tally.complaint}", stacklevel=1)

    with closing(events()) as found:
        (_print_json if args.json else _print_table)(found, tally, recording, args)


def _print_table(
    events: Iterator[Event], tally: Tally, recording: Recording, args: argparse.Namespace
) -> None:
    print(text_report.describe(args.file, recording))
    if note := text_report.frequency_note(recording):
        print(note)
    for line in text_report.event_table(events, recording):
        write_line(line, sys.stdout)
    print(f"\n{text_report.summary(tally)}")


def _print_json(
    events: Iterator[Event], tally: Tally, recording: Recording, args: argparse.Namespace
) -> None:
    def conclude() -> json_report.Fields:
        return {
            **json_report.recording_fields(args.file, recording),
            "window": args.window,
            "method": args.method,
            "pfa": args.pfa,
            "windows": tally.windows,
            "invalid_windows": tally.windows - tally.valid,
            "occupied_windows": tally.occupied,
            "occupancy": tally.occupancy,
        }

    json_report.write_json((event._asdict() for event in events), conclude, sys.stdout)
