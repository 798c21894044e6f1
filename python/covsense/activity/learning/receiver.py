# SPDX-License-Identifier: GPL-3.0-or-later
"""By the sensor's model of the receiver: which components are noise, and which floor is not."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

import numpy as np

from ...sensing.results import Event
from ...sensing.sensor import Sensor
from ..senders import Sender, group_events
from .fitting import NESTED, Array, Fit, cosines, divergence
from .linking import EQUAL
from .presence import presence_of, take_turns
from .selection import ANOTHER_FLOOR, QUIET_SLOTS

_LIKE_THE_FLOOR = 0.6  # cosine between spectra
_STRONGER = 2  # ratio of powers
_ALL_OF_THE_QUIET = 0.9
_MOST_OF_THE_TIME = 0.8
_LINE_BINS, _IN_THE_LINE = 4, 0.9  # Hann's main lobe, and its share of a carrier's power
_IN_THE_HOPS = 0.7  # of the energy
_AGC_DIP = 4  # ratio by which the noise may be lower during packets than between them
_CENTRED = 0.5  # bins


def senders_in(slots: Array) -> list[Sender]:
    """The sensor's events by transmitter, with those that are on longest first."""
    sensor = Sensor()
    senders = group_events(sensor.find_events(slots.ravel()) + sensor.finish())
    return sorted(senders, key=lambda each: sum(e.start - e.stop for e in each.events))


def with_quiet_floor(fit: Fit, senders: list[Sender], slot: int) -> Fit:
    """The fit with the floor of the idle slots outside events, if its own is far above that.

    A free floor rises with noise over the whole band, and any floor may take up a sweep.
    """
    busy = cells_of((event for each in senders for event in each.events), fit, slot).any(axis=1)
    quiet = ~busy & (fit.states == 0)
    if quiet.sum() < QUIET_SLOTS:
        return fit
    floor = fit.measured[quiet].mean(axis=0, dtype=float)
    if divergence(np.minimum(floor, fit.rows[0]), fit.rows[0]) < ANOTHER_FLOOR:
        return fit
    return fit.with_rows(np.vstack([floor, fit.rows[1:]]))


def with_hops_joined(
    fit: Fit, groups: list[list[int]], hopper: Sender, always_on: bool, slot: int
) -> list[list[int]]:
    """The transmitters that lie in a hopper's events become one, or none if it is always on."""
    boxes = cells_of(hopper.events, fit, slot)
    hops = [group for group in groups if share_within(boxes, fit, group) > _IN_THE_HOPS]
    others = [group for group in groups if group not in hops]
    # Radios on a common slot grid keep time as a hopper does, but overlap.
    if not hops or not take_turns(presence_of(fit, hops)[0]):
        return groups
    return others if always_on else [*others, list(chain(*hops))]


def standing_in(floor: Array, senders: list[Sender], samples: int) -> dict[int, Array]:
    """The spectrum of each sender that is on so long that the quietest slots hold it too.

    That is the spectrum at its lowest level, if its level changes. Other senders that between them
    leave no slot quiet count as one more.
    """
    found, left = {}, floor
    for index, sender in enumerate(senders):
        longest = max(sender.events, key=lambda each: each.stop - each.start)
        events = sender.events if sender.hops else [longest]
        if events[-1].stop - events[0].start > _MOST_OF_THE_TIME * samples:
            own, noise = _over_the_noise(left, events)
            if own.mean() > 10 ** (longest.level_dbfs / 10) / 4 or own.sum() > noise:
                found[index], left = own, left - own
    rest = [event for k, each in enumerate(senders) if k not in found for event in each.events]
    own, noise = _over_the_noise(left, rest)
    lasting = sum(each.stop - each.start for each in rest) > _MOST_OF_THE_TIME * samples
    return found | ({len(senders): own} if lasting and own.sum() > _AGC_DIP * noise else {})


def _over_the_noise(floor: Array, events: list[Event]) -> tuple[Array, float]:
    """What the floor has over the sensor's noise in the events' bins, and that noise's sum."""
    noise = np.full(len(floor), np.inf)
    for event in events:
        density = 10 ** ((event.level_dbfs - event.band_snr_db) / 10) / event.bandwidth
        noise[bins_of(event, len(floor))] = density
    return np.maximum(floor - noise, 0), float(noise[np.isfinite(noise)].sum())


def is_of_standing(spectrum: Array, standing: Array) -> bool:
    """Whether it is a standing signal's rise in level, or the sidebands about its carrier."""
    turns = np.exp(2j * np.pi * np.arange(len(standing)) / len(standing))
    apart = abs(np.angle((spectrum @ turns) / (standing @ turns))) * len(turns) / (2 * np.pi)
    is_carrier = np.sort(standing)[-_LINE_BINS:].sum() > _IN_THE_LINE * standing.sum()
    sidebands = is_carrier and apart < _CENTRED and spectrum.sum() < _STRONGER * standing.sum()
    return bool(sidebands or cosines(np.array([spectrum, standing]))[0, 1] > EQUAL)


def receivers_own(fit: Fit, senders: list[Sender], slot: int) -> set[int]:
    """The components that are the floor, as an AGC moves it, or the ghosts of a stronger one.

    The sensor makes no event of either. Nor does it of a very weak transmitter, which is neither
    like the floor nor tied to another.
    """
    reached = cells_of((event for each in senders for event in each.events), fit, slot)
    return {
        k for k in range(fit.count) if _is_suspect(fit, k) and share_within(reached, fit, [k]) < 0.5
    }


def _is_suspect(fit: Fit, k: int) -> bool:
    """It is like the floor, or on only while something stronger is, or whenever nothing is."""
    powers, on = fit.rows[1:].sum(axis=1), fit.on[fit.interior]
    own, stronger = on[:, k], on[:, powers > _STRONGER * powers[k]].sum(axis=1) > 0
    # A signal that fills half the band is as like it, but leaves the rest alone.
    rise = fit.rows[1 + k] / fit.rows[0]
    everywhere = np.quantile(rise, 0.4) > 0.2 * rise.mean()
    return bool(
        (everywhere and cosines(fit.rows)[0, 1 + k] > _LIKE_THE_FLOOR)
        or (own & stronger).sum() > NESTED * own.sum()
        or (stronger.any() and (own & ~stronger).sum() > _ALL_OF_THE_QUIET * (~stronger).sum())
    )


def cells_of(events: Iterable[Event], fit: Fit, slot: int) -> Array:
    """(slots, bins): those that the events reach."""
    reached = np.zeros(fit.measured.shape, bool)
    for event in events:
        reached[slots_of(event, slot)] |= bins_of(event, fit.measured.shape[1])
    return reached


def slots_of(event: Event, slot: int) -> slice:
    return slice(event.start // slot, -(-event.stop // slot))


def bins_of(event: Event, bins: int) -> Array:
    distance = np.abs((np.arange(bins) / bins - event.frequency) % 1 - 0.5)
    return distance < event.bandwidth / 2 + 1.5 / bins


def share_within(cells: Array, fit: Fit, components: list[int]) -> float:
    """Of their energy, taken as their part of what each cell measured."""
    own = fit.gains[:, 1:][:, components] @ fit.rows[1:][components]
    energy = own / (fit.gains @ fit.rows) * fit.measured
    return float(energy[cells].sum() / max(energy.sum(), 1e-30))
