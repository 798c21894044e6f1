# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense calibrate`: measure a receiver's noise."""

import argparse
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from .. import NoiseProfile
from ..recordings import Recording
from ..recordings.names import parse_name
from . import options, text_report
from .progress import progress_bar


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "calibrate",
        help="measure a receiver's noise, to find weaker signals",
        description="Write a noise profile for 'covsense sense --noise'. Record FILE with the "
        "antenna off, at the rate, tuning and gain that you will use.",
        epilog="example: covsense calibrate terminated.cu8 --rate 250k -o dongle.json",
    )
    options.add_recording_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PROFILE",
        help="the file to write (default: FILE's name with .noise.json, in this folder)",
    )
    parser.add_argument("--force", action="store_true", help="replace PROFILE if it exists")
    return parser


def run(args: argparse.Namespace) -> None:
    recording = options.open_recording(args.file, args)
    output = args.output or Path(f"{args.file.stem}.noise.json")
    _check_output(output, (args.file, recording.path), args.force)
    if len(recording.tunings) > 1:
        raise ValueError(f"{args.file}: it has several tunings, and a profile describes one")

    with progress_bar(len(recording)) as advance:
        try:
            profile = NoiseProfile.measure(
                _chunks(recording, advance),
                sample_rate=recording.sample_rate,
                center_frequency=recording.center_frequency,
            )
        except ValueError as error:
            raise ValueError(f"{args.file}: {error}") from error
    profile.save(output)
    print(text_report.describe(args.file, recording))
    print(f"Wrote {output}. Use it with: covsense sense FILE --noise {shlex.quote(str(output))}")


def _check_output(output: Path, inputs: tuple[Path, ...], force: bool) -> None:
    """Refuse before measuring, which can take long."""
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"{output}: the profile must be a file in a folder that exists")
    if not output.exists():
        return
    if any(map(output.samefile, inputs)) or parse_name(output.name).format:
        raise ValueError(f"{output}: this is a capture; give another name with -o")
    if not force:
        raise ValueError(f"{output}: it exists; give another name with -o, or add --force")


def _chunks(recording: Recording, advance: Callable[[int], object]) -> Iterator[np.ndarray]:
    for chunk in recording.chunks():
        yield chunk
        advance(chunk.shape[-1])
