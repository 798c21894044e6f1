# SPDX-License-Identifier: GPL-3.0-or-later
"""From many sensors' reports to decisions."""

from __future__ import annotations

import importlib
import math
import statistics
import time
from typing import NamedTuple

from .._checks import as_choice, as_number, as_whole
from .._native import DEFAULTS
from .aligner import MAX_SENSORS, Aligner
from .report import Report, check_geometry, check_tuning
from .rules import FUSION_RULES, combine


class Decision(NamedTuple):
    """What the sensors together say of one window."""

    state: str
    """One of "occupied", "free", and "unknown" if too few took part."""
    time: float | None
    """Of the window's start, in seconds. None in the notice that nothing is being decided."""
    sensors: int
    """How many took part."""
    p_value: float | None


class Fuser:
    """The Fusion Center block without a flowgraph. Use it from one thread at a time.

    `add` reports as they come, and `poll` after each and several times per `timeout`. Both take
    `now`, seconds on a steady clock, to replay a log. `dropped` counts reports by cause, and
    `complaints` describes the last of each.
    """

    def __init__(
        self,
        sample_rate: float,
        window: int = DEFAULTS.window,
        lags: int = 16,
        rule: str = "pooled",
        pfa: float = DEFAULTS.pfa,
        k: int = 1,
        timeout: float = 0.5,
        center_frequency: float | None = None,
    ) -> None:
        self._rate, self._window, self._lags = check_geometry(sample_rate, window, lags)
        self._tuning = check_tuning(center_frequency)
        self._period = self._window / self._rate
        self.timeout = as_number("timeout", timeout, max(0.01, 2 * self._period), 1e8)
        self._slack = 0.1 * self._rate / self._lags  # Hz between tunings that count as one
        self.set_rule(rule)
        self.set_pfa(pfa)
        self.set_k(k)
        self.dropped = dict.fromkeys(
            ("malformed", "mismatched", "late", "duplicate", "excess", "overload"), 0
        )
        self.complaints: dict[str, str] = {}
        self._aligner = Aligner(self._period, self.timeout)
        self._last_output: float | None = None
        for module in ("scipy.special", "scipy.linalg"):  # now, and not while reports wait
            importlib.import_module(module)

    def set_rule(self, rule: str) -> None:
        self._rule = as_choice("rule", rule, FUSION_RULES)

    def set_pfa(self, pfa: float) -> None:
        self._pfa = as_number("pfa", pfa, 1e-9, 0.5)

    def set_k(self, k: int) -> None:
        self._k = as_whole("k", k, 1, MAX_SENSORS)

    @property
    def held(self) -> int:
        """Reports that wait for a decision."""
        return self._aligner.held

    def add(self, data: bytes, now: float | None = None) -> str | None:
        """Takes the bytes of a report. Returns the key of `dropped` if it cannot be used."""
        try:
            report = Report.from_bytes(data)
        except ValueError as error:
            return self._drop("malformed", str(error))
        if mismatch := self._mismatch(report):
            return self._drop("mismatched", f"{report.name} has {mismatch}")
        slot = round(report.time / self._period)
        cause = self._aligner.add(slot, report, time.monotonic() if now is None else now)
        return cause and self._drop(cause, f"{report.name} at {report.time:.6f} s")

    def poll(self, now: float | None = None) -> list[Decision]:
        """The decisions that are due. With none for two timeouts, one that says "unknown"."""
        now = time.monotonic() if now is None else now
        decisions = [self._decide(*due) for due in self._aligner.take(now)]
        if decisions or self._last_output is None:
            self._last_output = now
        elif now - self._last_output >= 2 * self.timeout:
            self._last_output = now
            decisions.append(Decision("unknown", None, 0, None))
        return decisions

    def finish(self) -> list[Decision]:
        """Decides every window that still waits."""
        return [self._decide(*due) for due in self._aligner.take(math.inf)]

    def shed(self, reports: int) -> list[Decision]:
        """So many reports were thrown away unread. Decides what waits, and then says "unknown"."""
        self.dropped["overload"] += reports
        self.complaints["overload"] = (
            "reports come faster than this center can fuse them, so it skips some; lengthen the"
            " window or use fewer sensors"
        )
        return [*self.finish(), Decision("unknown", None, 0, None)]

    def _decide(self, slot: int, reports: list[Report]) -> Decision:
        p_value, sensors = combine(self._tuned_alike(reports), self._rule, self._k)
        state = "unknown" if p_value is None else "occupied" if p_value < self._pfa else "free"
        return Decision(state, slot * self._window / self._rate, sensors, p_value)

    def _mismatch(self, report: Report) -> str | None:
        if (report.window, report.lags) != (self._window, self._lags):
            return f"window={report.window}, lags={report.lags}: not {self._window}, {self._lags}"
        if not math.isclose(report.sample_rate, self._rate, rel_tol=1e-6):
            return f"sample_rate={report.sample_rate}: not {self._rate}"
        if self._tuning is not None and not self._is_tuned(report, self._tuning):
            return f"center_frequency={report.center_frequency}: not {self._tuning}"
        return None

    def _tuned_alike(self, reports: list[Report]) -> list[Report]:
        """Those on the band that most are on; none if there is no such band."""
        stated = [each.center_frequency for each in reports if each.center_frequency is not None]
        if self._tuning is not None or not stated:
            return reports
        tuning = statistics.median_low(stated)
        alike = [each for each in reports if self._is_tuned(each, tuning)]
        for each in reports:
            if not self._is_tuned(each, tuning):
                found = f"center_frequency={each.center_frequency}: others have {tuning}"
                self._drop("mismatched", f"{each.name} has {found}")
        return alike if 2 * (len(reports) - len(alike)) < len(stated) else []

    def _is_tuned(self, report: Report, tuning: float) -> bool:
        stated = report.center_frequency
        return stated is None or abs(stated - tuning) <= self._slack

    def _drop(self, cause: str, detail: str) -> str:
        self.dropped[cause] += 1
        self.complaints[cause] = f"{cause} report: {detail}"
        return cause
