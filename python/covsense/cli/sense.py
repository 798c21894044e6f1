# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense sense`: list the transmissions in captures."""

import argparse
import sys
import warnings
from pathlib import Path

from . import options
from .quantities import count
from .sense_source import Sensing


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "sense",
        help="list the transmissions in captures",
        description="List the transmissions in captures of any size.",
        epilog="example: covsense sense capture.cu8 --rate 250k --freq 433.92M",
    )
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="+",
        help="SigMF, WAV, .npy or raw samples, or a folder of them",
    )
    options.add_override_options(parser)
    options.add_detector_options(parser)
    group = parser.add_argument_group("results")
    group.add_argument("--json", action="store_true", help="print one JSON object, not a table")
    group.add_argument(
        "--annotate", action="store_true", help="write the events into the SigMF metadata"
    )
    group = parser.add_argument_group("many captures").add_mutually_exclusive_group()
    group.add_argument("--jobs", type=count, metavar="N", help="processes (default: one a core)")
    group.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster, which must see the files"
    )
    return parser


def run(args: argparse.Namespace) -> None:
    options.check_detector_options(args)
    if len(args.files) > 1 or args.files[0].is_dir() or args.scheduler:
        from .archive import sense_archive

        sense_archive(args)
        return
    sensing = Sensing(args.files[0], options.open_recording(args.files[0], args), args)
    sensing.report(sys.stdout)
    if sensing.warning:
        warnings.warn(sensing.warning, stacklevel=1)
