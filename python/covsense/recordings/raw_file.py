# SPDX-License-Identifier: GPL-3.0-or-later
"""Files of bare samples."""

from pathlib import Path

from .encoding import Encoding
from .recording import Recording, Segment


def open_raw(path: Path, encoding: Encoding) -> Recording:
    """A last sample that was cut short is left out."""
    return Recording(path, encoding, (Segment(0, path.stat().st_size // encoding.sample_bytes, 0),))
