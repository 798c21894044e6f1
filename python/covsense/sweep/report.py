# SPDX-License-Identifier: GPL-3.0-or-later
"""Occupancy by channel and hour, from a survey's log or an event log."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from ..logs.log_file import read_log
from ..writing import PathLike
from .hops import USABLE, united
from .plans import Plan, as_plan

_QUARTER, _HOUR = 900, 3600  # seconds
_YEAR_2001 = 1e9  # an earlier time is no date
_YEAR_5000 = 1e11
_LONGEST = 10 * 366 * 24 * _HOUR

Key = tuple[float, float, str]  # a channel's frequency, bandwidth and name
Quarters = dict[int, list[float]]  # busy and observed seconds, by quarter of an hour since 1970


class ChannelReport(NamedTuple):
    name: str
    frequency: float
    bandwidth: float
    occupancy: float
    """Over all the time that it was observed, or NaN."""
    hours: dict[int, float]
    """By the Unix time at which each hour starts. Hours with no observation are left out."""
    busy_hour: int | None
    """The start of its busiest 60 minutes, which may be at any quarter of an hour."""
    busy_hour_occupancy: float


def occupancy_report(
    path: PathLike, channels: Any = None, sample_rate: float | None = None
) -> list[ChannelReport]:
    """An event log needs `channels`, and `sample_rate` too if its lines do not tell it."""
    plan = None if channels is None else as_plan(channels)
    sums: dict[Key, Quarters] = defaultdict(lambda: defaultdict(lambda: [0.0, 0.0]))
    events = []
    for line, fields in read_log(path):
        try:
            if "observed" in fields:
                _add_interval(sums, fields)
            elif fields.get("event") == "stop" and "frequency" in fields:
                events.append(_Event.of(fields, sample_rate))
        except KeyError as error:
            raise ValueError(f"{path}, line {line}: it has no {error}") from None
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(f"{path}, line {line}: {error}") from None
    if events and not sums:
        if plan is None:
            raise ValueError(f"{path}: an event log needs channels (--channels)")
        sums = dict(_from_events(events, plan))
    elif not sums:
        raise ValueError(f"{path}: it holds no occupancy and no finished event")
    elif plan is not None:
        raise ValueError(f"{path}: a survey's log has its own channels; give none")
    return [_summed(key, quarters) for key, quarters in sorted(sums.items())]


def _finite(fields: dict[str, Any], name: str) -> float:
    if not math.isfinite(value := float(fields[name])):
        raise ValueError(f"its {name} is {value}")
    return value


def _add_interval(sums: dict[Key, Quarters], fields: dict[str, Any]) -> None:
    quarters = sums[_finite(fields, "frequency"), _finite(fields, "bandwidth"), str(fields["name"])]
    if fields.get("occupancy") is not None:
        if not 0 <= _finite(fields, "time") < _YEAR_5000:
            raise ValueError(f"its time is {fields['time']}, and must be in seconds since 1970")
        both, observed = (
            quarters[int(_finite(fields, "time") // _QUARTER)],
            _finite(fields, "observed"),
        )
        both[0] += _finite(fields, "occupancy") * observed
        both[1] += observed


class _Event(NamedTuple):
    start: float
    stop: float
    low: float
    high: float
    band: tuple[float, float]
    began: float
    """The time of its run's first sample."""

    @classmethod
    def of(cls, fields: dict[str, Any], given_rate: float | None) -> _Event:
        rate = given_rate or float(fields.get("sample_rate") or 0)
        if not 0 < rate < math.inf or fields.get("tuning") is None:
            raise ValueError("the sensor did not tell its sample rate (--rate) or its tuning")
        first, length = _finite(fields, "start"), _finite(fields, "stop") - _finite(fields, "start")
        start = _finite(fields, "time") if fields.get("time") is not None else 0
        if start < _YEAR_2001:
            logged = datetime.fromisoformat(str(fields["logged"]).replace("Z", "+00:00"))
            start = logged.timestamp() - length / rate
        centre, half, tuning = (
            _finite(fields, "frequency"),
            _finite(fields, "bandwidth") / 2,
            _finite(fields, "tuning"),
        )
        band = tuning - USABLE * rate, tuning + USABLE * rate
        return cls(
            start, start + length / rate, centre - half, centre + half, band, start - first / rate
        )


def _from_events(events: list[_Event], plan: Plan) -> Iterator[tuple[Key, Quarters]]:
    """A run is known to have observed its band from its first sample to its last event."""
    if max(e.stop for e in events) - min(e.began for e in events) > _LONGEST:
        raise ValueError("the log spans over ten years; is a time wrong?")
    busy, watched = defaultdict(list), defaultdict(list)
    for event in events:
        watched[event.band].append((event.began, event.stop))
        for index in np.flatnonzero(plan.used_by(event.low, event.high)).tolist():
            busy[index].append((event.start, event.stop))
    runs = {band: united(spans) for band, spans in watched.items()}
    for index, (low, high) in enumerate(zip(plan.lows, plan.highs, strict=True)):
        seen = [
            run for band, each in runs.items() if band[0] <= low and high <= band[1] for run in each
        ]
        used, observed = _by_quarter(busy[index]), _by_quarter(seen + busy[index] if seen else [])
        key = float(plan.centres[index]), float(plan.widths[index]), plan.names[index]
        yield (
            key,
            {quarter: [used.get(quarter, 0), seconds] for quarter, seconds in observed.items()},
        )


def _by_quarter(spans: list[tuple[float, float]]) -> dict[int, float]:
    seconds: dict[int, float] = defaultdict(float)
    for start, stop in united(spans):
        for quarter in range(int(start // _QUARTER), math.ceil(stop / _QUARTER)):
            seconds[quarter] += min(stop, (quarter + 1) * _QUARTER) - max(start, quarter * _QUARTER)
    return seconds


def _summed(key: Key, quarters: Quarters) -> ChannelReport:
    def share(chosen: Any) -> float:
        sums = [quarters[each] for each in chosen if each in quarters]
        observed = sum(each[1] for each in sums)
        return sum(each[0] for each in sums) / observed if observed else math.nan

    seen = sorted(quarter for quarter, sums in quarters.items() if sums[1] > 0)
    hours = {
        hour * _HOUR: share(range(4 * hour, 4 * hour + 4))
        for hour in sorted({q // 4 for q in seen})
    }
    # Part of an hour would win by chance, so only whole ones count if there are any.
    known = set(seen)
    starts = [q for q in seen if known.issuperset(range(q, q + 4))] or seen[:1]
    busiest = max(starts, key=lambda q: share(range(q, q + 4)), default=None)
    busy = (
        (None, math.nan)
        if busiest is None
        else (busiest * _QUARTER, share(range(busiest, busiest + 4)))
    )
    return ChannelReport(key[2], key[0], key[1], share(seen), hours, *busy)
