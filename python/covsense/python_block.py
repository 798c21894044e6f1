# SPDX-License-Identifier: GPL-3.0-or-later
"""What a block written in Python needs, to be as dependable as one in C++."""

from __future__ import annotations

from typing import Any

import numpy as np
import pmt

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
