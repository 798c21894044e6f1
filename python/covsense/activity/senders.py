# SPDX-License-Identifier: GPL-3.0-or-later
"""Groups events into the transmitters that sent them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..sensing.results import Event, by_start

# By how much one transmitter's events may differ.
_BEARING = 10  # degrees
_DRIFT = 0.35  # of the wider one's bandwidth
_SAME_CHANNEL = {"width": np.log(3), "level": 5.0}  # the logarithm of a ratio, and dB
_HOPPING = {"width": np.log(1.25), "length": np.log(1.3), "level": 5.0}
_FEWEST_HOPS = 3
_JITTER = 0.05  # of a period
_TRAITS = np.dtype(
    [(name, float) for name in ("frequency", "width", "length", "level", "bearing", "stop")]
)


class Sender(NamedTuple):
    """One transmitter. Its figures are medians over its events, in their units."""

    events: list[Event]
    frequency: float
    bandwidth: float
    level_dbfs: float
    bearing: float | None
    period: float | None
    """Samples from one start to the next, if three or more keep to it. Some may be missing."""
    hops: bool


def group_events(events: Iterable[Event]) -> list[Sender]:
    """By frequency, bandwidth, level and bearing, strongest first.

    Events on three or more frequencies that are alike in bandwidth, length and level are one
    hopper's, if their starts keep to a period or each is alone on its frequency. So are others
    at its level that start and stop in step with it, such as two hops that were taken for one.
    """
    heard = by_start([each for each in events if not each.gain_step])
    alike = _chain([each for each in heard if not each.clipped], hopping=True)
    senders, left = [], set(heard)
    for group in sorted(alike, key=len, reverse=True):
        if _hops_regularly(free := [each for each in group if each in left]):
            senders.append(_sender(by_start(free + _in_step(free, left - set(free))), True))
            left -= set(senders[-1].events)
    channels = _chain([each for each in heard if each in left], hopping=False)
    alone = [group[0] for group in channels if len(group) == 1 and not group[0].clipped]
    senders += [_sender(group, False) for group in channels if len(group) > 1 or group[0].clipped]
    for group in _chain(alone, hopping=True):
        hops = len(group) >= _FEWEST_HOPS
        senders += [_sender(group, True)] if hops else [_sender([each], False) for each in group]
    return sorted(senders, key=lambda sender: -sender.level_dbfs)


def _hops_regularly(events: list[Event]) -> bool:
    return _period(events) is not None and len(_chain(events, hopping=False)) >= _FEWEST_HOPS


def _in_step(hops: list[Event], others: set[Event]) -> list[Event]:
    hopper = _sender(hops, True)
    edges = np.array([(each.start, each.stop) for each in hops])

    def fits(event: Event) -> bool:
        nearest = edges[np.abs(edges[:, 0] - event.start).argmin()]
        steps = ((event.start, event.stop) - nearest) / hopper.period
        return bool(
            np.rint(steps[0]) != 0  # that turn is not taken
            and abs(event.level_dbfs - hopper.level_dbfs) < _HOPPING["level"]
            and np.abs(steps - np.rint(steps)).max() < _JITTER
        )

    return list(filter(fits, others))


def _chain(events: list[Event], hopping: bool) -> list[list[Event]]:
    """Each event joins the group whose latest event is most like it, or starts one."""
    groups: list[list[Event]] = []
    latest = np.zeros(len(events), _TRAITS)
    for event in events:
        own = np.array(_traits(event), _TRAITS)
        distances = np.append(_distances(latest[: len(groups)], own, hopping), 1)
        begun = event.start + _JITTER * (event.stop - event.start)  # hops may abut
        distances[:-1][latest["stop"][: len(groups)] > begun] = np.inf
        nearest = int(distances.argmin())
        if nearest == len(groups):
            groups.append([])
        groups[nearest].append(event)
        latest[nearest] = own
    return groups


def _traits(event: Event) -> tuple[float, ...]:
    width, length = np.log([event.bandwidth, event.stop - event.start])
    bearing = event.bearings[0] if len(event.bearings) == 1 else np.nan
    return event.frequency, width, length, event.level_dbfs, bearing, event.stop


def _distances(others: NDArray[Any], own: NDArray[Any], hopping: bool) -> NDArray[Any]:
    """The largest difference in any trait, over what is allowed for it."""
    allowed = _HOPPING if hopping else _SAME_CHANNEL
    parts = [np.abs(others[name] - own[name]) / most for name, most in allowed.items()]
    parts.append(np.abs((others["bearing"] - own["bearing"] + 180) % 360 - 180) / _BEARING)
    if not hopping:
        wider = np.exp(np.maximum(others["width"], own["width"]))
        parts.append(np.abs(others["frequency"] - own["frequency"]) / (_DRIFT * wider))
    return np.fmax.reduce(parts)


def _sender(events: list[Event], hops: bool) -> Sender:
    figures = [(each.frequency, each.bandwidth, each.level_dbfs) for each in events]
    frequency, bandwidth, level = np.median(figures, axis=0).tolist()
    turns = [np.exp(1j * np.radians(e.bearings[0])) for e in events if len(e.bearings) == 1]
    bearing = float(np.angle(sum(turns), deg=True) % 360) if turns else None
    return Sender(events, frequency, bandwidth, level, bearing, _period(events), hops)


def _period(events: list[Event]) -> float | None:
    gaps = np.diff([each.start for each in events])
    if len(gaps) < 2:
        return None
    usual = max(np.sort(gaps)[len(gaps) // 4], 1)
    steps = np.rint(gaps / usual)
    kept = (steps > 0) & (np.abs(gaps / usual - steps) < _JITTER)
    return float(gaps[kept].sum() / steps[kept].sum()) if kept.mean() >= 0.8 else None
