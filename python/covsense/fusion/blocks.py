# SPDX-License-Identifier: GPL-3.0-or-later
"""The Sensor Reporter, Bytes to Reports and Fusion Center blocks."""

from __future__ import annotations

import math
import threading
import time
from typing import Any

import numpy as np
import pmt
from gnuradio import gr

from .._checks import as_choice
from .._native import native
from ..python_block import Facts, MessageSink, Publisher, TagReader, keep_alive, to_message
from ..threads import Ticker
from .fuser import Decision, Fuser
from .host_clock import HostClock
from .report import MAX_BYTES
from .reporter import Reporter

_REPORTS, _DECISIONS, _CHANGES, _RESET = map(
    pmt.intern, ("reports", "decisions", "changes", "reset")
)
_BATCH = 512  # reports that are taken from the queue between two looks for what is due
_BUFFER = 2**18  # samples; a reporter that falls behind catches up in large, cheap batches
_LOG_INTERVAL = 10.0
_YEAR_2001 = 1e9  # an earlier time is no date
_LONGEST_QUEUE = 16384  # reports
_RUNNING_CENTERS: set[fusion_center] = set()


def _items(pmt_list: Any) -> list[Any]:
    return [pmt.nth(k, pmt_list) for k in range(pmt.length(pmt_list))]


class sensor_reporter(Publisher, gr.sync_block):
    """Complex samples in; a report per window out on "reports", as a PMT byte vector.

    Takes the settings of `Reporter`. Time comes from `rx_time` tags that tell the date. Otherwise
    `clock` decides: "host" for the computer's clock, or "stream" for the tags' own count, or for a
    count from 0 at the first sample.
    """

    def __init__(self, name: str, sample_rate: float, clock: str = "host", **settings: Any) -> None:
        self._reporter = Reporter(name, sample_rate, **settings)
        self._clock = None
        if as_choice("clock", clock, ("host", "stream")) == "host":
            self._clock = HostClock(max(0.002, self._reporter.window / sample_rate / 4))
        super().__init__("sensor_reporter", [np.complex64], None)
        keep_alive(self)
        self._lock = threading.Lock()
        self._rate_agrees = True
        self._replays = self._clock is None
        self._radio_lead: float | None = None  # of a clock with no date, over the count of samples
        self._samples = 0
        self._tags = TagReader(self._reporter.sample_rate)
        self.message_port_register_out(_REPORTS)
        self.message_port_register_in(_RESET)
        self.set_msg_handler(_RESET, self._on_reset)
        self.set_output_multiple(_BUFFER)

    def start(self) -> bool:
        self.set_output_multiple(1)  # the buffer has its size by now
        return super().start()

    def stop(self) -> bool:
        self.set_output_multiple(_BUFFER)
        with self._lock:
            self._reporter.pause()
        return super().stop()

    def set_center_frequency(self, frequency: float | None) -> None:
        if frequency is not None:
            with self._lock:
                self._reporter.retune(frequency)

    def work(self, inputs: list[Any], outputs: list[Any]) -> int:
        x, done = inputs[0], 0
        if self._replays:
            self._wait_for_centers()
        with self._lock:
            if self._clock:
                began = time.time() - len(x) / self._reporter.sample_rate
                if error := self._clock.correction(self._reporter.time, began):
                    self._reporter.set_time(self._reporter.time + error)
            for facts in self._tags.read(self, len(x)):
                self._feed(x[done : facts.offset])
                done = facts.offset
                self._follow(facts)
            self._feed(x[done:])
        return len(x)

    def _follow(self, facts: Facts) -> None:
        try:
            if facts.time is not None:
                self._follow_time(facts.time)
            if facts.center_frequency is not None:
                self._reporter.retune(facts.center_frequency)
            if rate := facts.sample_rate:
                wanted = self._reporter.sample_rate
                self._rate_agrees = math.isclose(rate, wanted, rel_tol=1e-6)
                if not self._rate_agrees:
                    raise ValueError(f"the rate is {rate}, not {wanted}, so reports are not valid")
        except ValueError as error:
            gr.logger(self.alias()).warn(f"cannot follow a tag: {error}")

    def _follow_time(self, told: float) -> None:
        if self._clock is None or told > _YEAR_2001:
            self._reporter.set_time(told)
            self._clock = None
            return
        # It counts from the radio's first sample, and only tells how many have been lost.
        lead = told - self._samples / self._reporter.sample_rate
        if self._radio_lead is not None:
            self._reporter.set_time(self._reporter.time + lead - self._radio_lead)
        self._radio_lead = lead

    def _wait_for_centers(self) -> None:
        """A recording can be read faster than it is fused, and loses nothing by waiting."""
        for center in list(_RUNNING_CENTERS):
            while (
                center in _RUNNING_CENTERS
                and center.backlog > _LONGEST_QUEUE // 8
                and center.alias() in self._subscribers()
            ):
                time.sleep(0.01)

    def _subscribers(self) -> set[str]:
        return {str(pmt.car(each)) for each in _items(self.message_subscribers(_REPORTS))}

    def _feed(self, x: Any) -> None:
        self._samples += len(x)
        reports = self._reporter.feed_to_bytes(x, self._rate_agrees)
        native.publish_bytes(self.gateway, _REPORTS, reports)

    def _on_reset(self, _: Any) -> None:
        with self._lock:
            self._reporter.reset()


class report_finder(Publisher, gr.sync_block):
    """Bytes in; the reports among them out on "reports".

    It follows a ZMQ SUB Source of bytes, which parses nothing. A ZMQ message source would parse
    PMTs, and some bytes make that abort the process.
    """

    def __init__(self) -> None:
        super().__init__("report_finder", [np.uint8], None)
        keep_alive(self)
        self._rest = b""
        self.message_port_register_out(_REPORTS)

    def work(self, inputs: list[Any], outputs: list[Any]) -> int:
        pieces, self._rest = native.split_reports(self._rest + inputs[0].tobytes())
        native.publish_bytes(self.gateway, _REPORTS, pieces)
        return len(inputs[0])


class fusion_center(MessageSink):
    """Reports in on "reports"; a dictionary per window out on "decisions".

    Takes the settings of `Fuser`. "changes" repeats the decisions whose state or number of
    sensors differs from the one before.
    """

    def __init__(self, sample_rate: float, **settings: Any) -> None:
        self._fuser = Fuser(sample_rate, **settings)
        super().__init__("fusion_center", "reports")
        self._lock = threading.Lock()
        self._ticker = Ticker(self._fuser.timeout / 8)
        self._last: tuple[str, int] | None = None
        self._logged: dict[str, float] = {}
        self.message_port_register_out(_DECISIONS)
        self.message_port_register_out(_CHANGES)

    @property
    def dropped(self) -> dict[str, int]:
        """How many reports were not used, by cause."""
        return dict(self._fuser.dropped)

    def set_rule(self, rule: str) -> None:
        self._fuser.set_rule(rule)

    def set_pfa(self, pfa: float) -> None:
        self._fuser.set_pfa(pfa)

    def set_k(self, k: int) -> None:
        self._fuser.set_k(k)

    def start(self) -> bool:
        _RUNNING_CENTERS.add(self)
        self._ticker.start(self._keep_time)
        return super().start()

    def stop(self) -> bool:
        _RUNNING_CENTERS.discard(self)
        self._ticker.stop()
        return super().stop()

    def conclude(self) -> None:
        with self._lock:
            self._publish(self._fuser.finish())

    def _keep_time(self) -> None:
        """Deadlines pass whether or not reports come, but not for those that wait in the queue."""
        with self._lock:
            if not self.backlog:
                self._publish(self._fuser.poll())

    def receive(self, message: Any) -> None:
        if self.backlog > _LONGEST_QUEUE:
            with self._lock:
                self._publish(self._fuser.shed(1 + sum(1 for _ in self.queued())))
                self._complain()
            return
        batch = native.take_bytes(self.gateway, _REPORTS, _BATCH, MAX_BYTES)
        with self._lock:
            now = time.monotonic()
            for data in native.bytes_of(message, MAX_BYTES), *batch:
                self._fuser.add(data, now)
            self._publish(self._fuser.poll())
            if self._fuser.complaints:
                self._complain()

    def _complain(self) -> None:
        now = time.monotonic()
        for cause, text in self._fuser.complaints.items():
            if now - self._logged.get(cause, -math.inf) > _LOG_INTERVAL:
                self._logged[cause] = now
                gr.logger(self.alias()).warn(f"{text} ({self._fuser.dropped[cause]} so far)")
        self._fuser.complaints.clear()

    def _publish(self, decisions: list[Decision]) -> None:
        for decision in decisions:
            message = to_message({k: v for k, v in decision._asdict().items() if v is not None})
            self.message_port_pub(_DECISIONS, message)
            if self._last != (decision.state, decision.sensors):
                self._last = decision.state, decision.sensors
                self.message_port_pub(_CHANGES, message)
