# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense calibrate`: measure a receiver's noise."""

import argparse
import shlex
from contextlib import closing
from pathlib import Path

from .. import NoiseProfile
from ..recordings import Recording
from . import options, outputs, sources, text_report
from .progress import counted_chunks, progress_bar, samples_expected
from .scan import Source

_RADIO_SECONDS = 5


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "calibrate",
        description="Write a noise profile for 'covsense sense --noise'. Record FILE, or run the "
        "radio, with the antenna off, at the rate, tuning and gain that you will use.",
        epilog="example: covsense calibrate terminated.cu8 --rate 250k -o dongle.json",
    )
    options.add_recording_options(parser, optional=True)
    sources.add_radio_options(parser, duration=f"{_RADIO_SECONDS} for a radio")
    outputs.add_output_options(parser, "PROFILE", "FILE's name with .noise.json, in this folder")
    return parser


def run(args: argparse.Namespace) -> None:
    files = [args.file] if args.file else []
    sources.check_source_options(files, args)
    if not files:
        args.duration = args.duration or _RADIO_SECONDS
    stem = "radio" if sources.is_live(files) else args.file.stem
    output = args.output or Path(f"{stem}.noise.json")
    with sources.opened(files, args) as (name, source):
        inputs = (name, source.path) if isinstance(source, Recording) else ()
        outputs.check_output(output, inputs, args.force)
        profile = _measure(name, source)
    profile.save(output)
    print(text_report.describe(name, source))
    print(f"Wrote {output}. Use it with: covsense sense ... --noise {shlex.quote(str(output))}")


def _measure(name: Path, source: Source) -> NoiseProfile:
    if len(source.tunings) > 1:
        raise ValueError(f"{name}: it has several tunings, and a profile describes one")
    with (
        progress_bar(samples_expected(source)) as advance,
        closing(counted_chunks(source, advance)) as chunks,
    ):
        try:
            return NoiseProfile.measure(chunks, source.sample_rate, source.center_frequency)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
