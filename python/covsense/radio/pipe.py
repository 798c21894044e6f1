# SPDX-License-Identifier: GPL-3.0-or-later
"""Raw samples from another program, such as rtl_sdr."""

import os
import select
from collections.abc import Generator

import numpy as np

from ..recordings.encoding import Encoding
from ..recordings.recording import CHUNK_SAMPLES
from .live import POLL_SECONDS, LiveSource, Piece


class Pipe(LiveSource):
    """Reads a file descriptor. Nothing tells it the time, or of samples that were lost."""

    def __init__(
        self,
        descriptor: int,
        format: str | None,
        sample_rate: float | None = None,
        center_frequency: float | None = None,
        duration: float | None = None,
    ) -> None:
        encoding = Encoding.parse((format or "").lower())
        if encoding is None:
            raise ValueError(
                "give a raw format (--format): cu8, cs8, cs16, cf32 or a SigMF datatype"
            )
        if os.isatty(descriptor):
            raise ValueError("it is a terminal; pipe samples into it")
        super().__init__(encoding, sample_rate, center_frequency, duration)
        self._descriptor = descriptor

    def _pieces(self) -> Generator[Piece, None, None]:
        size = self.encoding.sample_bytes
        rest = b""  # a read can end within a sample
        while not self._stopped:
            if not select.select([self._descriptor], [], [], POLL_SECONDS)[0]:
                continue
            data = os.read(self._descriptor, CHUNK_SAMPLES * size)
            if not data:
                return
            data = rest + data
            whole = len(data) // size * size
            rest = data[whole:]
            if whole:
                yield Piece(self.encoding.decode(np.frombuffer(data, np.uint8, whole)))
