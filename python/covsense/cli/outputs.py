# SPDX-License-Identifier: GPL-3.0-or-later
"""Care for the files that subcommands write."""

import argparse
from pathlib import Path

from ..recordings.names import parse_name


def add_output_options(parser: argparse.ArgumentParser, metavar: str, default: str) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar=metavar, help=f"the file to write (default: {default})"
    )
    parser.add_argument("--force", action="store_true", help=f"replace {metavar} if it exists")


def check_output(output: Path, inputs: tuple[Path, ...], force: bool) -> None:
    """Refuse before the work, which can take long."""
    if output.is_dir() or not output.parent.is_dir():
        raise ValueError(f"{output}: the output must be a file in a folder that exists")
    if not output.exists():
        return
    if any(map(output.samefile, inputs)) or parse_name(output.name).format:
        raise ValueError(f"{output}: this is a capture; give another name with -o")
    if not force:
        raise ValueError(f"{output}: it exists; give another name with -o, or add --force")
