# SPDX-License-Identifier: GPL-3.0-or-later
"""The steps of learning, in order."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..features import one_channel, slot_spectra
from ..signatures import MAX_TRANSMITTERS, Signatures, whole_slots
from .carriers import MOST_SAMPLES, find_carrier
from .fitting import Array, Fit
from .linking import link
from .missed import add_missed
from .receiver import (
    is_of_standing,
    receivers_own,
    senders_in,
    standing_in,
    with_hops_joined,
    with_quiet_floor,
)
from .selection import QUIET_SLOTS, has_many_copies, select, with_free_gains
from .turns import with_turns_joined
from .twins import split_twins


def learn_signatures(x: ArrayLike, slot: int = 2048, bins: int = 64) -> Signatures:
    """The transmitters in x, strongest first. It should have 256 slots or more.

    Bad slots are skipped, and with fewer than eight good ones nothing is found.
    """
    samples = one_channel(x)
    measured, slots = slot_spectra(samples, slot, bins), whole_slots(samples, slot)
    good = measured.max(axis=1) > 0
    if not good.all():
        measured, slots = measured[good], slots[good]
    if not len(measured):
        return Signatures([], np.ones(bins), slot)
    unit = float(np.median(measured.mean(axis=1, dtype=float)))
    measured = np.clip(measured / np.float32(unit), 1e-10, 1e12)
    if len(measured) < QUIET_SLOTS:
        return Signatures([], unit * measured.mean(axis=0, dtype=float), slot)

    fit = select(measured, stop_at_copies=True)
    if has_many_copies(fit) and split_twins(fit, slots, unit)[2]:
        fit = select(measured)  # twins keep fixed gains, so need the whole fit
    fit, splits, twins = split_twins(fit, slots, unit)
    if not twins:
        fit = with_free_gains(fit)
    senders = senders_in(slots)
    fit = with_quiet_floor(fit, senders, slot)
    groups = link(fit, twins, receivers_own(fit, senders, slot))
    lowest_gain = min(1.0, float(np.quantile(fit.gains[:, 0], 0.1)))
    lasting = standing_in(unit * lowest_gain * fit.rows[0], senders, slots.size)
    standing = [each / unit for each in lasting.values()]
    standing += _hidden_carriers(fit, slots, unit, standing)
    count = fit.count
    fit, groups, crowded = add_missed(fit, groups, senders, sum(standing, np.zeros(bins)), slot)
    for index, sender in enumerate(senders):
        if sender.hops and sender.period:
            groups = with_hops_joined(fit, groups, sender, index in lasting, slot)
    groups = with_turns_joined(fit, groups)

    switching = [(fit.mean_spectrum(np.add(group, 1)), group) for group in groups]
    transmitters: list[tuple[Array, list[int]]] = [(each, []) for each in standing] + [
        (spectrum, group)
        for spectrum, group in switching
        if not any(is_of_standing(spectrum, each) for each in standing)
    ]
    transmitters.sort(key=lambda each: -each[0].sum())
    reported = transmitters[:MAX_TRANSMITTERS]
    owners = np.full(fit.count, -1)
    for index, (_, group) in enumerate(reported):
        owners[group] = index
    for _, group in transmitters[MAX_TRANSMITTERS:]:
        owners[group] = owners.max(initial=-1)  # merged with another, rather than read as nobody
    return Signatures(
        [unit * spectrum for spectrum, _ in reported],
        unit * (fit.rows[0] - sum(spectrum for spectrum, group in reported if not group)),
        slot,
        components=unit * fit.rows[1:],
        owners=owners.tolist(),
        splits=[each.with_more_components(fit.count - count) for each in splits],
        free_gains=fit.free_gains,
        crowded=crowded or len(transmitters) > MAX_TRANSMITTERS,
    )


def _hidden_carriers(fit: Fit, slots: Array, unit: float, standing: list[Array]) -> list[Array]:
    """The part of the floor, if any, that is a transmitter too weak to be a standing event."""
    idle = np.flatnonzero(fit.interior & (fit.states == 0))[: MOST_SAMPLES // slots.shape[1]]
    carrier = find_carrier(slots[idle] * np.float32(unit**-0.5), fit.rows[0])
    elsewhere = sum(standing, np.zeros(fit.rows.shape[1])) == 0
    return [carrier * elsewhere] if carrier is not None and elsewhere[carrier.argmax()] else []
