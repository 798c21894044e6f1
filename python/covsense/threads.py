# SPDX-License-Identifier: GPL-3.0-or-later
"""Threads that a block may start and end from the scheduler's own.

Python keeps a record for ever of each foreign thread that joins a thread, or starts one as
`ThreadPoolExecutor` does. These do neither.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any


class Worker:
    """Does jobs in the order given, each in a thread that ends with it."""

    def __init__(self, name: str, daemon: bool = False) -> None:
        self._name, self._daemon = name, daemon
        self._idle = threading.Event()
        self._idle.set()

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        turn, done, outcome = self._idle, threading.Event(), Future[Any]()

        def run() -> None:
            turn.wait()
            try:
                if outcome.set_running_or_notify_cancel():
                    outcome.set_result(job(*arguments))
            except Exception as error:
                outcome.set_exception(error)
            finally:
                done.set()

        threading.Thread(target=run, name=self._name, daemon=self._daemon).start()
        self._idle = done
        return outcome

    def wait(self) -> None:
        self._idle.wait()


class Ticker:
    """Calls a function at intervals, from `start` to `stop`."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._stopped = threading.Event()
        self._worker = Worker("covsense-ticker", daemon=True)

    def start(self, tick: Callable[[], None]) -> None:
        def run() -> None:
            while not self._stopped.wait(self._seconds):
                tick()

        self._stopped.clear()
        self._worker.submit(run).add_done_callback(Future.result)  # which logs a failure

    def stop(self) -> None:
        self._stopped.set()
        self._worker.wait()
