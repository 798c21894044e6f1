# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense doctor`. It imports only the standard library, and tries the rest in subprocesses."""

import argparse
from collections.abc import Iterator

from . import companion, libraries, module
from .finding import Finding


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "doctor",
        description="Check the Python, the pybind11 ABI, the compiled module, the SIMD target and"
        " Companion's block path, and print the fix for each fault.",
    )
    parser.add_argument(
        "--fix",
        action="store_true",
        help="add the blocks to Companion's block path, in your GNU Radio config.conf",
    )
    return parser


def run(args: argparse.Namespace) -> None:
    failed = []
    for finding in _examine(args.fix):
        print(finding, flush=True)
        if finding.status == "FAIL":
            failed.append(finding.subject)
    if failed:
        raise ValueError(f"failed checks: {', '.join(failed)}")


def _examine(fix: bool) -> Iterator[Finding]:
    for finding in module.examine():
        yield finding
        if finding.status == "FAIL":
            return  # every later check needs a module that imports
    yield libraries.examine()
    yield from companion.examine(fix)
