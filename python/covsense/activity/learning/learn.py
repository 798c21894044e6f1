# SPDX-License-Identifier: GPL-3.0-or-later
"""The steps of learning, in order."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..features import one_channel, slot_spectra
from ..signatures import MAX_TRANSMITTERS, Signatures, whole_slots
from .carriers import MOST_SAMPLES, find_carrier
from .linking import link
from .receiver import events_in, receivers_own, standing_in
from .selection import QUIET_SLOTS, has_many_copies, select, with_free_gains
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
    events = events_in(slots)
    groups = link(fit, twins, receivers_own(fit, events, slot))
    transmitters = [(fit.mean_spectrum(np.add(group, 1)), group) for group in groups]

    floor = fit.rows[0]
    idle = np.flatnonzero(fit.interior & (fit.states == 0))[: MOST_SAMPLES // slot]
    carrier = find_carrier(slots[idle] * np.float32(unit**-0.5), floor)
    standing = [each / unit for each in standing_in(unit * floor, events, slots.size)]
    elsewhere = sum(standing, np.zeros(bins)) == 0
    if carrier is not None and elsewhere[carrier.argmax()]:
        standing.append(carrier * elsewhere)
    transmitters += [(each, []) for each in standing]
    transmitters.sort(key=lambda each: -each[0].sum())
    reported = transmitters[:MAX_TRANSMITTERS]
    owners = np.full(fit.count, -1)
    for index, (spectrum, group) in enumerate(reported):
        owners[group] = index
        if not group:
            floor = floor - spectrum
    return Signatures(
        [unit * spectrum for spectrum, _ in reported],
        unit * floor,
        slot,
        components=unit * fit.rows[1:],
        owners=owners.tolist(),
        splits=splits,
        free_gains=fit.free_gains,
        crowded=len(transmitters) > MAX_TRANSMITTERS,
    )
