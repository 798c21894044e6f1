# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense calibrate`: measure a receiver's noise."""

import argparse
import shlex
from pathlib import Path

from .. import NoiseProfile
from . import options, outputs, text_report
from .progress import counted_chunks, progress_bar


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "calibrate",
        help="measure a receiver's noise, to find weaker signals",
        description="Write a noise profile for 'covsense sense --noise'. Record FILE with the "
        "antenna off, at the rate, tuning and gain that you will use.",
        epilog="example: covsense calibrate terminated.cu8 --rate 250k -o dongle.json",
    )
    options.add_recording_options(parser)
    outputs.add_output_options(parser, "PROFILE", "FILE's name with .noise.json, in this folder")
    return parser


def run(args: argparse.Namespace) -> None:
    recording = options.open_recording(args.file, args)
    output = args.output or Path(f"{args.file.stem}.noise.json")
    outputs.check_output(output, (args.file, recording.path), args.force)
    if len(recording.tunings) > 1:
        raise ValueError(f"{args.file}: it has several tunings, and a profile describes one")

    with progress_bar(len(recording)) as advance:
        try:
            profile = NoiseProfile.measure(
                counted_chunks(recording, advance),
                sample_rate=recording.sample_rate,
                center_frequency=recording.center_frequency,
            )
        except ValueError as error:
            raise ValueError(f"{args.file}: {error}") from error
    profile.save(output)
    print(text_report.describe(args.file, recording))
    print(f"Wrote {output}. Use it with: covsense sense FILE --noise {shlex.quote(str(output))}")
