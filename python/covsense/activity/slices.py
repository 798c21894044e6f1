# SPDX-License-Identifier: GPL-3.0-or-later
"""The anti-diagonal slice of the trispectrum, in which Gaussian noise leaves no mark."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import native
from .features import one_channel


def trispectrum_slice(
    x: ArrayLike, bins: int = 32, slot: int | None = None, slots: ArrayLike | None = None
) -> NDArray[np.float64]:
    """The cumulant of X(f), X*(f), X(v) and X*(v), as (bins, bins) ascending from -1/2.

    It adds over independent signals, and is unbiased for any number of frames. Frames are
    Hann-tapered and do not overlap; the unit is the square of that of `slot_spectra`.

    x is cut into slots of `slot` samples, or is one slot. `slots` has the indices of those to use,
    by default all. Each loses its mean. Constant or non-finite slots are left out, and the result
    is NaN if fewer than two frames remain.
    """
    samples = one_channel(x)
    if not isinstance(bins, int | np.integer) or bins % 2 or not 4 <= bins <= 1024:
        raise ValueError(f"bins={bins!r}: must be an even whole number from 4 to 1024")
    if len(samples) < 2 * bins:
        raise ValueError(f"x has {len(samples)} samples: must have at least 2 x bins, {2 * bins}")
    if slot is None:
        if slots is not None:
            raise ValueError("slot=None: must be a number of samples when slots are given")
        slot = len(samples)
    if not isinstance(slot, int | np.integer) or not bins <= slot <= len(samples):
        raise ValueError(f"slot={slot!r}: must be a whole number from {bins} to {len(samples)}")
    whole = len(samples) // slot
    indices = np.arange(whole) if slots is None else np.asarray(slots)
    if indices.ndim != 1 or (
        indices.size
        and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= whole)
    ):
        raise ValueError(f"slots={slots!r:.60}: must be a list of indices from 0 to {whole - 1}")
    return native.trispectrum_slice(samples[np.newaxis], bins, slot, indices.tolist())
