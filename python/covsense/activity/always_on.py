# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether a transmitter that was always on while it was learned is still on."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

CONVINCING = 14.0
"""Nats against its being on, from which it reads off. e^-14 is once in a million slots."""
_NEGLIGIBLE = 0.1  # of a bin's power


def evidence_of_absence(
    spectra: NDArray[Any],
    carrier: NDArray[Any],
    steady: NDArray[Any],
    others: NDArray[Any],
    slot: int,
) -> NDArray[np.float64]:
    """For each slot, the nats that its bins have lost the carrier's power and not kept it.

    `steady` is all that is always there, the carrier included. Bins tell nothing while `others`,
    which is (slots, bins), covers them, and a loss that the rest of the band shares is the gain's.
    """
    share, ratios = carrier / steady, spectra / steady
    beside = share < _NEGLIGIBLE
    if 8 * beside.sum() >= len(share):
        ratios = ratios / np.minimum(np.median(ratios[:, beside], axis=1, keepdims=True), 1)
    weights = share * (others < _NEGLIGIBLE * steady)
    looks = slot / len(share) / 2  # independent values in a bin of Hann frames
    return looks * (weights * (1 - share / 2 - ratios)).sum(axis=1)


def doubts(evidence: NDArray[Any], before: float = 0.0) -> NDArray[np.float64]:
    """The evidence gathered up to each slot, as a CUSUM test bounded at both ends."""

    def gather(held: float, more: float) -> float:
        return min(max(held + more, 0.0), 2 * CONVINCING)

    return np.array(list(accumulate(np.nan_to_num(evidence).tolist(), gather, initial=before))[1:])


def on_with_hindsight(evidence: NDArray[Any]) -> NDArray[np.bool_]:
    """The likeliest state of each slot, given those before and after, and that it starts on."""
    past = np.append(0, doubts(evidence[:-1]))[: len(evidence)]
    future = np.append(doubts(evidence[:0:-1], CONVINCING)[::-1], CONVINCING)[: len(evidence)]
    return past + evidence + future <= 2 * CONVINCING
