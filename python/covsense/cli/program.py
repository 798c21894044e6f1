# SPDX-License-Identifier: GPL-3.0-or-later
"""Dispatching to a subcommand, and turning its failures into one line and an exit status."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from . import activity, calibrate, count, evaluate, learn, sense
from .progress import write_line

# Each has add_parser(subparsers) and run(args), and imports slow libraries only in run.
_SUBCOMMANDS = (sense, count, activity, calibrate, learn, evaluate)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="covsense", description="Find transmissions in IQ captures.")
    parser.set_defaults(run=lambda _: parser.print_help())
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for subcommand in _SUBCOMMANDS:
        subcommand.add_parser(subparsers).set_defaults(run=subcommand.run)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # file names can hold any bytes

    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        _complain("interrupted")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _discard_output()
        return 128 + signal.SIGPIPE
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _complain("out of memory")
    except (ValueError, TypeError, ImportError) as error:
        _complain(str(error))
    else:
        return 0
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    return 1


def _complain(message: str) -> None:
    write_line(f"covsense: {' '.join(message.splitlines())}", sys.stderr)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _complain(f"warning: {message}")


def _discard_output() -> None:
    """Keep Python's last flush of a broken stdout from printing an error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
