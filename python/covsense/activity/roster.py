# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps each transmitter's number while its signature is learned again and again."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .signatures import MAX_COMPONENTS, MAX_TRANSMITTERS, Signatures

_SAME = 0.85  # likeness from which two signatures are one transmitter's


class Roster:
    """The signatures in use, and the number that each goes by.

    A transmitter that the latest learning did not hear keeps its old signature, so that it is
    known when it returns, until it has been silent for `retire` slots.
    """

    def __init__(self, retire: float, reuse_numbers: bool = True) -> None:
        self.signatures: Signatures | None = None
        self.numbers: list[int] = []
        self._last_heard: dict[int, int] = {}
        self._retire = retire
        self._next_number = None if reuse_numbers else 0

    def heard(self, active: NDArray[np.bool_], slot: int) -> None:
        for number in np.compress(active.any(axis=1), self.numbers).tolist():
            self._last_heard[number] = slot

    def adopt(self, new: Signatures, slot: int, agreement: NDArray[Any] | None = None) -> list[int]:
        """Switches to new signatures, and returns the numbers that were retired.

        `agreement[m, number]`, from 0 to 1, is how well new transmitter m's slots coincide with
        those that were reported under that number. It tells equal spectra apart.
        """
        matched = self._match(new, agreement)
        absent = [row for row, number in enumerate(self.numbers) if number not in matched.values()]
        absent.sort(key=lambda row: -self._last_heard[self.numbers[row]])
        recent = [
            row for row in absent if slot - self._last_heard[self.numbers[row]] < self._retire
        ]
        kept = recent[: min(MAX_TRANSMITTERS - len(new.spectra), MAX_COMPONENTS - len(new.owners))]
        retired = [self.numbers[row] for row in absent if row not in kept]

        numbers = [matched.get(m, -1) for m in range(len(new.spectra))] + [
            self.numbers[row] for row in kept
        ]
        for m in range(len(new.spectra)):
            if numbers[m] < 0:
                numbers[m] = self._free_number(numbers, retired)
            self._last_heard[numbers[m]] = slot
        self.signatures = _joined(new, self.signatures, kept) if self.signatures and kept else new
        self.numbers = numbers
        return retired

    def _free_number(self, taken: list[int], retired: list[int]) -> int:
        if self._next_number is None:
            return min(
                set(range(MAX_TRANSMITTERS)) - set(taken),
                key=lambda number: (number in retired, number),
            )
        self._next_number += 1
        return self._next_number - 1

    def _match(self, new: Signatures, agreement: NDArray[Any] | None) -> dict[int, int]:
        from scipy.optimize import linear_sum_assignment

        if self.signatures is None:
            return {}
        likeness = _shapes(new) @ _shapes(self.signatures).T
        if agreement is not None:
            # Coinciding slots make up for a spectrum that has faded into another shape.
            likeness = likeness + 0.5 * agreement[:, self.numbers]
        pairs = zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
        return {int(m): self.numbers[row] for m, row in pairs if likeness[m, row] >= _SAME}


def _joined(new: Signatures, old: Signatures, rows: list[int]) -> Signatures:
    """The new signatures and some of the old, scaled as the gain has changed."""
    added = old.spectra[rows] * np.median(new.floor / old.floor)
    return Signatures(
        np.vstack([new.spectra, added]),
        new.floor,
        new.slot,
        components=np.vstack([new.components, added]),
        owners=[*new.owners, *range(len(new.spectra), len(new.spectra) + len(rows))],
        splits=[each.with_more_components(len(rows)) for each in new.splits],
        free_gains=new.free_gains,
        crowded=new.crowded,
    )


def _shapes(signatures: Signatures) -> NDArray[np.float64]:
    spectra = np.asarray(signatures.spectra, float)
    return spectra / np.linalg.norm(spectra, axis=1, keepdims=True)
