# SPDX-License-Identifier: GPL-3.0-or-later
"""The search for a binary activity C, with each transmitter's block free of any rank limit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Real = NDArray[np.float64]
Mask = NDArray[np.bool_]

BEAM = 3
PROPOSING_GROUPS = 6


class Candidate(NamedTuple):
    misfit: float
    activity: Mask
    """(groups, transmitters)"""


def all_states(count: int) -> Mask:
    return (np.arange(2**count)[:, None] >> np.arange(count)) % 2 == 1


class StateSearch:
    """Fits values (groups, entries) as sums of blocks, given each value's inverse variance."""

    def __init__(self, values: Real, precision: Real) -> None:
        self._precision, self._weighted = precision, precision * values
        self._energy = (self._weighted * values).sum(axis=1)
        self._settled: dict[tuple[bytes, ...], Candidate] = {}

    def silence(self) -> list[Candidate]:
        return [Candidate(self._energy.sum(), np.zeros((len(self._energy), 0), bool))]

    def grow(self, parents: list[Candidate]) -> list[Candidate]:
        """The best activities with one more transmitter, best first."""
        self._settled.clear()
        for parent in parents:
            for start in self._with_newcomer(parent.activity):
                self._settle(start)
        for _ in range(parents[0].activity.shape[1]):
            leader = self._best()[0]
            for start in _recombined(leader.activity):
                self._settle(start)
            if self._best()[0] is leader:
                break
        return self._best()

    def blocks(self, activity: Mask) -> Real:
        """(transmitters, entries), by weighted least squares."""
        groups, count = activity.shape
        pairs = (activity[:, :, None] & activity[:, None]).reshape(groups, -1)
        normal = (self._precision.T @ pairs).reshape(len(self._precision.T), count, count)
        diagonal = np.arange(count)
        normal[:, diagonal, diagonal] = normal[:, diagonal, diagonal] * (1 + 1e-10) + 1e-100
        targets = self._weighted.T @ activity
        return np.asarray(np.linalg.solve(normal, targets[..., None])[..., 0].T, float)

    def nearest_states(self, blocks: Real) -> tuple[Mask, Real]:
        """Each group's best state, and its misfit there."""
        states = all_states(len(blocks))
        sums = states @ blocks
        misfits = self._precision @ (sums**2).T - 2 * self._weighted @ sums.T
        return states[misfits.argmin(axis=1)], misfits.min(axis=1) + self._energy

    def _best(self) -> list[Candidate]:
        distinct = {_key(each.activity): each for each in self._settled.values()}
        return sorted(distinct.values(), key=lambda each: each.misfit)[:BEAM]

    def _settle(self, activity: Mask) -> None:
        """Alternates between blocks and states, until it meets an activity seen before."""
        path: list[tuple[bytes, ...]] = []
        while (key := _key(activity)) not in self._settled:
            path.append(key)
            activity, misfits = self.nearest_states(self.blocks(activity))
            self._settled[key] = Candidate(misfits.sum(), activity)
        self._settled.update(dict.fromkeys(path, self._settled[key]))

    def _with_newcomer(self, activity: Mask) -> Iterator[Mask]:
        """A badly fitted group gets a new transmitter: alone, or on top of some of its own."""
        misfits = self.nearest_states(self.blocks(activity))[1]
        for group in np.argsort(-misfits)[:PROPOSING_GROUPS]:
            own = np.flatnonzero(activity[group])
            for dropped in (own[:0], own, *own):
                start = np.column_stack([activity, np.arange(len(activity)) == group])
                start[group, dropped] = False
                yield start


def _recombined(activity: Mask) -> Iterator[Mask]:
    """Moves that undo a block which is the sum or the difference of two transmitters."""
    for one, other in permutations(range(activity.shape[1]), 2):
        for combine in (np.logical_xor, np.logical_or):
            start = activity.copy()
            start[:, one] = combine(activity[:, one], activity[:, other])
            yield start


def _key(activity: Mask) -> tuple[bytes, ...]:
    """The same for every order of the transmitters."""
    return tuple(sorted(column.tobytes() for column in activity.T))
