# SPDX-License-Identifier: GPL-3.0-or-later
"""A progress bar on a terminal's stderr, and printing without disturbing it."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TextIO

import numpy as np

from ..radio import LiveSource
from .scan import Source


@contextmanager
def progress_bar(
    total: int | None, unit: str = "S", hidden: bool = False
) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each number of samples, or other units, done."""
    if hidden or not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm  # type: ignore[import-untyped]

    with tqdm(total=total, unit=unit, unit_scale=True, leave=False) as bar:
        yield bar.update


def samples_expected(source: Source) -> int | None:
    return source.limit if isinstance(source, LiveSource) else len(source)


def counted_chunks(
    source: Source, advance: Callable[[int], object]
) -> Generator[np.ndarray, None, None]:
    for chunk in source.chunks():
        yield chunk
        advance(chunk.shape[-1])


def write_line(line: str, file: TextIO) -> None:
    if sys.stderr.isatty() and file.isatty():
        from tqdm import tqdm

        tqdm.write(line, file)
    else:
        print(line, file=file)
