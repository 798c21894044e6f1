# SPDX-License-Identifier: GPL-3.0-or-later
"""The Event Log block."""

from __future__ import annotations

from typing import Any

import pmt
from gnuradio import gr

from ..python_block import keep_alive
from ..storage import PathLike
from .log_file import BACKLOG, LogFile

_PORT = pmt.intern("events")


class event_log(gr.basic_block):
    """Appends each dictionary that comes to "events" to a JSON Lines or CSV file, at once.

    `format` is "jsonl", "csv", or "auto" to go by the extension. `label` goes into every line.
    Start messages are logged only with `starts=True`, since the stop message tells all they do.
    """

    def __init__(
        self, path: PathLike, format: str = "auto", label: str = "", starts: bool = False
    ) -> None:
        self._file = LogFile(path, format, label)
        super().__init__("event_log", None, None)
        keep_alive(self)
        self._starts = starts
        self._failing = self._warned = False
        self.message_port_register_in(_PORT)
        self.set_msg_handler(_PORT, self._on_event)

    def stop(self) -> bool:
        # The scheduler can end a block whose last messages are still queued.
        while (message := self.delete_head_nowait(_PORT)) is not None:
            self._on_event(message)
        self._flush()
        if lost := self._file.waiting + self._file.dropped:
            self._log().error(f"{lost} events are missing from {self._file.path}")
        return True

    def _on_event(self, message: Any) -> None:
        try:
            fields = pmt.to_python(message)
            if "merged_into" in fields or (fields.get("event") == "start" and not self._starts):
                return
            self._file.add(fields)
        except Exception:  # whatever a message holds, the flowgraph must go on
            if not self._warned:
                self._log().warn("ignoring messages that are not dictionaries of plain values")
            self._warned = True
            return
        self._flush()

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
