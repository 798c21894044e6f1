# SPDX-License-Identifier: GPL-3.0-or-later
"""The transmitters in a whole capture, and their packets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import as_choice
from .features import check_slots, one_channel

if TYPE_CHECKING:
    from .signatures import Signatures

ACTIVITY_METHODS = ("auto", "tensor")


class Packet(NamedTuple):
    transmitter: int
    start: int
    """The first sample of its first slot."""
    stop: int


@dataclass(frozen=True)
class Activity:
    active: NDArray[np.bool_]
    """(transmitters, slots)"""
    signatures: Signatures

    @property
    def spectra(self) -> NDArray[Any]:
        """(transmitters, bins), ascending from -1/2, in the units of `slot_spectra`."""
        return self.signatures.spectra

    @property
    def duty_cycles(self) -> NDArray[np.float64]:
        return self.active.mean(axis=1)

    @property
    def packets(self) -> list[Packet]:
        """In the order of their starts."""
        who, edges = np.nonzero(np.diff(self.active, prepend=False, append=False))
        samples = (edges * self.signatures.slot).tolist()
        found = map(Packet, who[::2].tolist(), samples[::2], samples[1::2])
        return sorted(found, key=lambda packet: packet.start)


def check_method(method: str, options: dict[str, Any]) -> None:
    as_choice("method", method, ACTIVITY_METHODS)
    for name in options.keys() - ({"count", "ranks", "weight"} if method == "tensor" else set()):
        raise TypeError(
            f"{name} is not a setting of {method!r}; 'tensor' takes count, ranks, weight"
        )


def learn(
    x: NDArray[np.complex64], slot: int, bins: int, method: str, **options: Any
) -> Signatures:
    if method == "tensor":
        from .tensor import learn_by_tensor

        return learn_by_tensor(x, slot, bins, **options)
    from .learning import learn_signatures

    return learn_signatures(x, slot, bins)


def estimate_activity(
    x: ArrayLike,
    slot: int = 2048,
    bins: int = 64,
    method: str = "auto",
    signatures: Signatures | None = None,
    **options: Any,
) -> Activity:
    """Finds how many transmitters there are, each one's spectrum, and in which slots each is on.

    A slot should be a quarter of the shortest packet or less. With `signatures`, nothing is
    learned, and their slot and bins apply. docs/activity.md has the methods.
    """
    check_slots(slot, bins)
    check_method(method, options)
    samples = one_channel(x)
    if signatures is None:
        signatures = learn(samples, slot, bins, method, **options)
    return Activity(signatures.decode(samples), signatures)
