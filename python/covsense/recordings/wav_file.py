# SPDX-License-Identifier: GPL-3.0-or-later
"""WAV, RF64 and Wave64 files. libsndfile reads the header."""

import os
import warnings
from pathlib import Path

from .encoding import Encoding
from .optional import require
from .recording import Recording, Segment

_CONTAINERS = ("WAV", "WAVEX", "RF64", "W64")
_VALUES = {
    "PCM_U8": ("u", 8),
    "PCM_16": ("i", 16),
    "PCM_24": ("i", 24),
    "PCM_32": ("i", 32),
    "FLOAT": ("f", 32),
    "DOUBLE": ("f", 64),
}
# More bytes than this after the declared samples are samples too, and not metadata.
_LARGEST_TRAILER = 1 << 16


def open_wav(path: Path) -> Recording:
    """Pairs of audio channels are I and Q. An odd number of channels are real."""
    soundfile = require("soundfile", "reading WAV")
    with path.open("rb", buffering=0) as file:
        try:
            header = soundfile.SoundFile(os.dup(file.fileno()))
        except RuntimeError as error:
            raise ValueError(f"not a WAV file ({str(error).split(': ', 1)[-1]})") from error
        with header:
            if header.format not in _CONTAINERS or header.subtype not in _VALUES:
                raise ValueError(f"it is {header.format} {header.subtype}, not PCM or float WAV")
            header.seek(0)
            offset = file.tell()  # shared with the duplicate
            real = header.channels % 2 == 1
            encoding = Encoding(*_VALUES[header.subtype], real, header.endian == "BIG")
            channels = header.channels if real else header.channels // 2
            length, sample_rate = header.frames, float(header.samplerate)

    # The length field is stale if the recorder was interrupted, and wraps around at 4 GB.
    frame_bytes = encoding.sample_bytes * channels
    room = (path.stat().st_size - offset) // frame_bytes
    if (room - length) * frame_bytes > (_LARGEST_TRAILER if length else 0):
        warnings.warn(
            f"{path}: its header counts {length} samples, but it holds {room}; reading them all",
            stacklevel=4,
        )
        length = room
    return Recording(path, encoding, (Segment(0, length, offset),), channels, sample_rate)
