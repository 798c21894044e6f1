# SPDX-License-Identifier: GPL-3.0-or-later
"""The Event Log block."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import Any

import pmt
from gnuradio import gr

from ..python_block import MessageSink
from ..storage import PathLike
from ..threads import Ticker
from .log_file import BACKLOG, LogFile
from .open_events import LASTING, OpenEvents


class event_log(MessageSink):
    """Appends each dictionary that comes to "events" to a JSON Lines or CSV file, at once.

    `format` is "jsonl", "csv", or "auto" to go by the extension. `label` goes into every line.
    A start message is logged only with `starts=True`, or if its stop never comes.
    """

    def __init__(
        self, path: PathLike, format: str = "auto", label: str = "", starts: bool = False
    ) -> None:
        self._file = LogFile(path, format, label)
        super().__init__("event_log", "events")
        self._starts = starts
        self._failing = self._warned = False
        self._lock = threading.Lock()
        self._open = OpenEvents(self._file.path)
        self._ticker = Ticker(LASTING)
        for fields in self._open.abandoned():
            self._file.add(fields)
            self._file.flush()

    def start(self) -> bool:
        self._ticker.start(self._save_open)
        return super().start()

    def stop(self) -> bool:
        self._ticker.stop()
        super().stop()
        if lost := self._file.waiting + self._file.dropped:
            self._log().error(f"{lost} events are missing from {self._file.path}")
        return True

    def receive(self, message: Any) -> None:
        try:
            with self._lock:
                self._take(pmt.to_python(message))
        except Exception:  # whatever a message holds, the flowgraph must go on
            if not self._warned:
                self._log().warn("ignoring messages that are not dictionaries of plain values")
            self._warned = True
        if self._file.waiting:
            self._flush()

    def conclude(self) -> None:
        with self._lock:
            for fields in self._open.take_all():
                self._file.add(fields)
        self._flush()
        self._save_open()

    def _take(self, fields: dict[str, Any]) -> None:
        if fields.get("event") == "start" and not self._starts:
            self._open.start(self._file.labelled(fields))
            return
        if fields.get("event") == "stop":
            self._open.stop(fields)
        if "merged_into" not in fields:
            self._file.add(fields)

    def _save_open(self) -> None:
        with self._lock, suppress(OSError):  # the log's own writes report a full disk
            self._open.save()

    def _flush(self) -> None:
        """Logs the start and the end of an outage, and not every failure."""
        try:
            self._file.flush()
        except OSError as error:
            if not self._failing:
                self._log().error(
                    f"cannot write {self._file.path}: {error.strerror}; keeping the last"
                    f" {BACKLOG} events until it can be"
                )
            self._failing = True
        else:
            if self._failing:
                self._log().warn(f"writing {self._file.path} again")
            self._failing = False

    def _log(self) -> Any:
        return gr.logger(self.alias())
