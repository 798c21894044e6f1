# SPDX-License-Identifier: GPL-3.0-or-later
"""The spectrum of each slot, which both methods and the decoder work from."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import as_rows, native


def one_channel(x: ArrayLike) -> NDArray[np.complex64]:
    """The samples of one antenna, as a contiguous complex64 vector."""
    rows = as_rows(x)
    if len(rows) != 1:
        raise ValueError(f"x has shape {rows.shape}: must be the samples of one antenna")
    return rows[0].astype(np.complex64, copy=False)


def check_slots(slot: Any, bins: Any) -> None:
    for name, value in (("slot", slot), ("bins", bins)):
        if not isinstance(value, int | np.integer):
            raise TypeError(f"{name}={value!r}: must be a whole number")
    if bins not in (16, 32, 64, 128, 256, 512, 1024):
        raise ValueError(f"bins={bins}: must be a power of two from 16 to 1024")
    if not 4 * bins <= slot <= 2**20:
        raise ValueError(f"slot={slot}: must be from 4 x bins, {4 * bins}, to 2^20 samples")


def slot_spectra(x: ArrayLike, slot: int = 2048, bins: int = 64) -> NDArray[np.float32]:
    """Welch's spectrum of each whole slot, less the slot's mean, as (slots, bins).

    Frames are Hann-tapered and overlap by half. Bins ascend from -1/2, and white noise of unit
    power reads 1. A slot with constant, huge or non-finite samples is a row of NaN.
    """
    check_slots(slot, bins)
    return native.slot_spectra(one_channel(x)[np.newaxis], slot, bins)
