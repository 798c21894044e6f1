# SPDX-License-Identifier: GPL-3.0-or-later
"""What every live source has."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from ..recordings.encoding import Encoding
from ..stream import Stream

POLL_SECONDS = 0.1  # how long a source may wait before it looks whether it was stopped


class Piece(NamedTuple):
    samples: np.ndarray
    after_gap: bool = False
    time: float | None = None  # of its first sample, in Unix seconds; for the first, and after gaps


class LiveSource(ABC):
    """One channel of unknown length. It describes itself as a `Recording` does.

    It ends after `duration` seconds of samples, at `stop`, or by itself. If that was a fault,
    `failure` says which, and the samples before it still count.
    """

    channels = 1
    timed = False

    def __init__(
        self,
        encoding: Encoding,
        sample_rate: float | None,
        center_frequency: float | None,
        duration: float | None,
    ) -> None:
        if duration is not None and not sample_rate:
            raise ValueError("a duration (--duration) needs the sample rate (--rate)")
        self.encoding, self.real = encoding, encoding.real
        self.sample_rate, self.center_frequency = sample_rate, center_frequency
        self.tunings = set() if center_frequency is None else {center_frequency}
        self.limit = None if duration is None else round(duration * (sample_rate or 0))
        self.start_time: float | None = None
        self.gaps = 0
        self.failure: str | None = None
        self._received = 0
        self._stopped = False

    def __len__(self) -> int:
        """The samples so far."""
        return self._received

    def tuning_at(self, sample: int) -> float | None:
        return self.center_frequency

    def stop(self) -> None:
        """Ends `chunks`. A signal handler or another thread may call it."""
        self._stopped = True

    def chunks(self, stream: Stream | None = None) -> Generator[np.ndarray, None, None]:
        """The samples as they come, with `stream` told of gaps and times."""
        with closing(self._pieces()) as pieces:
            for samples, after_gap, time in pieces:
                if self._received == 0:
                    self.start_time = time
                self.gaps += after_gap
                if stream and after_gap:
                    stream.mark_gap()
                if stream and time is not None:
                    stream.set_time(time)
                if self.limit is not None:
                    samples = samples[: self.limit - self._received]
                self._received += len(samples)
                yield samples
                if self._received == self.limit:
                    return

    @abstractmethod
    def _pieces(self) -> Generator[Piece, None, None]: ...
