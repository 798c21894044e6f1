# SPDX-License-Identifier: GPL-3.0-or-later
"""What a block written in Python needs, to be as dependable as one in C++."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pmt
from gnuradio import gr

from ._native import native

# GNU Radio 3.10.5 crashes if a Python block is collected while a flowgraph holds it.
_BLOCKS: list[Any] = []


def keep_alive(block: Any) -> None:
    _BLOCKS.append(block)


def to_message(fields: dict[str, Any]) -> Any:
    """A PMT dictionary that prints in the order given. Arrays become float vectors."""
    message = pmt.make_dict()
    for name, value in reversed(fields.items()):
        if isinstance(value, np.ndarray):
            entry = pmt.init_f32vector(len(value), value.tolist())
        else:
            entry = pmt.to_pmt(value.item() if isinstance(value, np.generic) else value)
        message = pmt.dict_add(message, pmt.intern(name), entry)
    return message


class Facts(NamedTuple):
    """What a tag has made known. What it did not tell is None."""

    offset: int
    """Of the tag, in the items that `work` was given."""
    new_band: bool
    sample_rate: float | None = None
    center_frequency: float | None = None
    time: float | None = None


class TagReader:
    """Reads a block's rx_rate, rx_freq and rx_time tags as the C++ blocks do."""

    def __init__(self, sample_rate: float | None = None) -> None:
        self._timeline = native.Timeline(sample_rate, None)

    def read(self, block: Any, count: int) -> Iterator[Facts]:
        """Those on the next `count` items of its first input. A bad one is logged."""
        line, first = self._timeline, block.nitems_read(0)
        for tag in sorted(block.get_tags_in_window(0, 0, count), key=lambda tag: tag.offset):
            try:
                line.follow_tag(tag.key, tag.value, tag.offset)
            except (ValueError, RuntimeError) as error:
                gr.logger(block.alias()).warn(f"a {tag.key} tag cannot be read: {error}")
                continue
            facts = Facts(tag.offset - first, line.retuned_at(tag.offset))
            match str(tag.key):
                case "rx_rate":
                    yield facts._replace(sample_rate=line.sample_rate)
                case "rx_freq":
                    yield facts._replace(center_frequency=line.tuning)
                case "rx_time":
                    yield facts._replace(time=line.time_of(tag.offset))
