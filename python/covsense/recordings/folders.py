# SPDX-License-Identifier: GPL-3.0-or-later
"""Finding the captures in folders."""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from .names import parse_name

# Captures, but of a format that has to be given.
_BARE_EXTENSIONS = (".bin", ".raw", ".iq", ".dat")


def find_captures(paths: Iterable[Path], format: str | None = None) -> list[Path]:
    """The files given, and the captures at any depth in the folders given, each once.

    The two files of a SigMF recording are one capture.
    """
    found: dict[str, Path] = {}
    for path in paths:
        for each in _in_folder(path, format) if path.is_dir() else [path]:
            paired = each.suffix.lower() in (".sigmf-meta", ".sigmf-data")
            # Read as raw samples, a recording is its data file.
            raw = paired and format is not None and format.lower() != "sigmf"
            key = os.path.realpath(each.with_suffix(".sigmf-meta") if paired else each)
            if key not in found or each.suffix.lower() == (".sigmf-data" if raw else ".sigmf-meta"):
                found[key] = each
    return list(found.values())


def _in_folder(folder: Path, format: str | None) -> Iterator[Path]:
    """A folder that cannot be listed is given itself, so that opening it reports the failure."""
    unlisted: list[OSError] = []
    bare = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if parse_name(path.name).format:
                yield path
            elif path.suffix.lower() in _BARE_EXTENSIONS:
                if format:
                    yield path
                elif not path.with_suffix(".sigmf-meta").exists():
                    bare.append(path)
    yield from (Path(error.filename) for error in unlisted)
    if bare:
        warnings.warn(
            f"skipping {len(bare)} file(s), such as {bare[0]}, whose format must be given"
            " (--format)",
            stacklevel=3,
        )
