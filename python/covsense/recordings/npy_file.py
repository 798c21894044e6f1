# SPDX-License-Identifier: GPL-3.0-or-later
"""NumPy's .npy files."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from .encoding import Encoding
from .recording import MAX_CHANNELS, Recording, Segment


def open_npy(path: Path) -> Recording:
    """The longer axis is time. Real values of shape (samples, 2) are I and Q."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # only its header is read
    except (ValueError, TokenError) as error:
        raise ValueError(f"not a whole .npy array of numbers ({error})") from error
    dtype, shape = array.dtype, array.shape
    real = dtype.kind != "c"
    bits = dtype.itemsize * (8 if real else 4)
    if dtype.kind not in "cfiu" or bits > (32 if dtype.kind in "iu" else 64):
        raise ValueError(
            f"it holds {dtype}; samples must be complex, float, or integers of up to 32 bits"
        )
    encoding = Encoding("f" if not real else dtype.kind, bits, real, dtype.str[0] == ">")

    if len(shape) == 1 or (len(shape) == 2 and min(shape) <= 1):
        return Recording(path, encoding, (Segment(0, array.size, array.offset),))
    if len(shape) != 2 or not min(shape) <= MAX_CHANNELS < max(shape):
        raise ValueError(
            f"its shape is {shape}; it must be (samples,), (channels, samples) or "
            f"(samples, channels), with up to {MAX_CHANNELS} channels and more samples than that"
        )
    length, channels = max(shape), min(shape)
    interleaved = (shape[0] == length) == array.flags.c_contiguous
    if real and shape[1] == 2:
        if not interleaved:
            raise ValueError(
                "its I and Q columns are in Fortran order; save x[:, 0] + 1j * x[:, 1] instead"
            )
        encoding, channels = encoding._replace(real=False), 1
    segments = (Segment(0, length, array.offset),)
    return Recording(path, encoding, segments, channels, interleaved=interleaved)
