# SPDX-License-Identifier: GPL-3.0-or-later
"""Activity in a stream: decisions slot by slot, with learning beside them."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import storage
from ..threads import Worker
from ..writing import check_target
from .estimate import check_method, learn
from .features import check_slots, one_channel, slot_spectra
from .roster import Roster
from .signatures import CROWDED, Signatures

_HISTORY = 512  # slots that each learning sees
_FIRST_LEARNING = 128

Report = dict[str, Any]


class Tracker:
    """The Activity Estimator block without a flowgraph.

    What is learned up to slot k applies from slot k + delay. Learning runs in a thread, and is
    waited for only if it is not done by then, so the results never depend on timing.
    """

    def __init__(
        self,
        slot: int = 2048,
        bins: int = 64,
        method: str = "auto",
        signatures: Signatures | storage.PathLike | None = None,
        relearn: int | None = 1024,
        delay: int = 512,
        retire: int = 16384,
        save: storage.PathLike | None = None,
        **options: Any,
    ) -> None:
        check_slots(slot, bins)
        check_method(method, options)
        if signatures is not None and not isinstance(signatures, Signatures):
            signatures = Signatures.load(signatures)
        for name, value, least in (
            ("relearn", 64 if relearn is None else relearn, 64),
            ("delay", delay, 0),
            ("retire", retire, 1),
        ):
            if not isinstance(value, int) or value < least:
                raise ValueError(
                    f"{name}={value!r}: must be a whole number of slots, {least} or more"
                )
        if slot > 2**16 or delay > 16 * (relearn or delay):
            raise ValueError(
                f"slot={slot}, delay={delay}: a stream takes slots of up to 65536 samples, and a"
                " delay of up to 16 x relearn"
            )
        if signatures is None and relearn is None:
            raise ValueError("relearn=None: with no learning there have to be signatures")
        if signatures is not None and (signatures.slot, signatures.bins) != (slot, bins):
            raise ValueError(
                f"slot={slot}, bins={bins}: the signatures have {signatures.slot} and"
                f" {signatures.bins}"
            )
        self.slot, self._bins = slot, bins
        self._method, self._options = method, options
        self._given, self._relearn, self._delay, self._retire, self._save = (
            signatures,
            relearn,
            delay,
            retire,
            save,
        )
        if save is not None:
            check_target(save)
        self._worker = Worker("covsense-learning")
        self._samples = np.zeros((_HISTORY, slot), np.complex64)  # both indexed by slot % _HISTORY
        self._masks = np.zeros(_HISTORY, np.uint8)
        self._now = 0
        self._started: dict[int, int] = {}  # of open packets, by number
        self._reports: list[Report] = []
        self._begin()

    @property
    def signatures(self) -> Signatures | None:
        """Those in use, if any yet."""
        return self._roster.signatures

    def reset(self) -> None:
        """Forgets all that was learned, as for another band."""
        self.finish_packets()
        self._reports += [{"event": "retired", "transmitter": n} for n in self._roster.numbers]
        for _, job in self._jobs:
            job.cancel()
        self._begin()

    def finish_packets(self) -> None:
        """Reports the packets that are still on as stopped."""
        self._report_packets(np.zeros(1, np.uint8))

    def rest(self) -> None:
        """Waits for the learning that has been begun."""
        self._worker.wait()

    def take_reports(self) -> list[Report]:
        reports, self._reports = self._reports, []
        return reports

    def feed(self, x: NDArray[Any]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """The mask of each slot, and whether it is valid. `x` is whole slots."""
        samples = one_channel(x)
        if len(samples) % self.slot:
            raise ValueError(f"x has {len(samples)} samples: must be whole slots of {self.slot}")
        slots = samples.reshape(-1, self.slot)
        masks, valid = np.zeros(len(slots), np.uint8), np.zeros(len(slots), bool)
        done = 0
        while done < len(slots):
            self._attend_to_learning()
            due = min(self._next_learning, self._jobs[0][0] if self._jobs else np.inf)
            count = int(min(len(slots) - done, due - self._now, _HISTORY - self._now % _HISTORY))
            part = slice(done, done + count)
            masks[part], valid[part] = self._decide(slots[part])
            done += count
        return masks, valid

    def _begin(self) -> None:
        self._roster = Roster(self._retire)
        self._doubt: NDArray[np.float64] = np.zeros(0)
        self._origin = self._now
        self._jobs: collections.deque[tuple[int, Future[Any]]] = collections.deque()
        self._schedule = self._learning_times()
        self._next_learning = next(self._schedule)
        if self._given is not None:
            self._adopt(self._given, None, None)

    def _learning_times(self) -> Iterator[float]:
        if self._relearn is None:
            yield np.inf
            return
        if self._given is None:
            yield self._origin + _FIRST_LEARNING
        yield from itertools.count(self._origin + _HISTORY, self._relearn)

    def _attend_to_learning(self) -> None:
        if self._now == self._next_learning:
            rows = np.arange(max(self._origin, self._now - _HISTORY), self._now) % _HISTORY
            job = self._worker.submit(self._study, self._samples[rows].ravel(), self._masks[rows])
            self._jobs.append((self._now + self._delay, job))
            self._next_learning = next(self._schedule)
        if self._jobs and self._jobs[0][0] == self._now:
            try:
                self._adopt(*self._jobs.popleft()[1].result())
                if self._save is not None and self.signatures is not None:
                    self.signatures.save(self._save)
            except Exception as error:  # the stream goes on with the signatures it has
                self._reports.append({"event": "error", "reason": str(error)})

    def _study(self, x: NDArray[np.complex64], masks: NDArray[np.uint8]) -> tuple[Any, ...]:
        signatures = learn(x, self.slot, self._bins, self._method, **self._options)
        active = signatures.decode(x).astype(float)
        reported = np.unpackbits(masks[np.newaxis], axis=0, bitorder="little").astype(float)
        both = active @ reported.T
        either = np.add.outer(active.sum(axis=1), reported.sum(axis=1)) - both
        return signatures, both / np.maximum(either, 1), active.mean(axis=1)

    def _adopt(self, new: Signatures, agreement: Any, duty_cycles: Any) -> None:
        doubts = dict(zip(self._roster.numbers, self._doubt, strict=True))
        for number in self._roster.adopt(new, self._now, agreement):
            doubts.pop(number, None)
            self._end_packet(number, self._now)
            self._reports.append({"event": "retired", "transmitter": number})
        self._doubt = np.array([doubts.get(number, 0.0) for number in self._roster.numbers])
        for m, (number, spectrum) in enumerate(
            zip(self._roster.numbers, new.spectra, strict=False)
        ):
            duty = {} if duty_cycles is None else {"duty_cycle": float(duty_cycles[m])}
            self._reports.append(
                {"event": "transmitter", "transmitter": number, **duty, "spectrum": spectrum}
            )
        if new.crowded:
            self._reports.append({"event": "crowded", "reason": CROWDED})

    def _decide(self, slots: NDArray[np.complex64]) -> tuple[Any, Any]:
        masks, valid = np.zeros(len(slots), np.uint8), np.zeros(len(slots), bool)
        numbers = self._roster.numbers
        if self.signatures is not None:
            previous = np.array([number in self._started for number in numbers], bool)
            active = self.signatures.decide(slots.ravel(), previous, self._doubt)
            masks[:] = (1 << np.array(numbers, int)) @ active
            # A slot with a transmitter on was judged, so only the silent ones need a look.
            valid[:] = masks > 0
            valid[masks == 0] = np.isfinite(
                slot_spectra(slots[masks == 0].ravel(), self.slot, self._bins)[:, 0]
            )
            self._roster.heard(active, self._now)
        self._report_packets(masks)
        first = self._now % _HISTORY
        self._masks[first : first + len(slots)] = masks
        if self._next_learning - self._now < _HISTORY + len(slots):
            self._samples[first : first + len(slots)] = slots
        self._now += len(slots)
        return masks, valid

    def _report_packets(self, masks: NDArray[np.uint8]) -> None:
        before = np.append(np.uint8(sum(1 << number for number in self._started)), masks[:-1])
        flips = np.unpackbits((masks ^ before)[:, np.newaxis], axis=1, bitorder="little")
        for offset, number in np.argwhere(flips).tolist():
            if not self._end_packet(number, self._now + offset):
                self._started[number] = start = (self._now + offset) * self.slot
                self._reports.append({"event": "start", "transmitter": number, "start": start})

    def _end_packet(self, number: int, slot: int) -> bool:
        start = self._started.pop(number, None)
        if start is not None:
            self._reports.append(
                {"event": "stop", "transmitter": number, "start": start, "stop": slot * self.slot}
            )
        return start is not None
