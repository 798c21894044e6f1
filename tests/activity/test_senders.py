# SPDX-License-Identifier: GPL-3.0-or-later
from itertools import pairwise

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import emission, noise

SLOT = 2048


def test_periodic_devices_and_a_hopper_are_told_apart():
    rng = np.random.default_rng(0)
    x = noise(rng, 2**20)
    for first, period, centre, snr_db in ((20000, 150000, 0.3, 0), (70000, 150000, 0.3, 12)):
        for start in np.delete(np.arange(first, len(x) - 6000, period), 3):
            x[start : start + 6000] += emission(rng, 6000, centre, 0.01, snr_db)
    for k, centre in enumerate(rng.permutation(np.linspace(-0.4, 0.1, 8))):
        x[(k + 1) * 100000 :][:9000] += emission(rng, 9000, centre, 0.03, 6)
    senders = covsense.group_events(covsense.sense(x).events)
    assert [(len(each.events), each.hops) for each in senders] == [
        (6, False),
        (8, True),
        (6, False),
    ]
    assert [each.period for each in senders] == pytest.approx([150000, 100000, 150000], rel=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_every_event_has_one_sender_and_a_senders_events_barely_overlap(seed):
    rng = np.random.default_rng(seed)
    blank = covsense.sense(covsense.simulation.scene()).events[0]
    events = [
        blank._replace(start=start, stop=start + 50, frequency=rng.random(), bandwidth=0.05)
        for start in rng.choice(3000, 100, replace=False).tolist()
    ]
    senders = covsense.group_events(events)
    assert sorted(e.start for s in senders for e in s.events) == sorted(e.start for e in events)
    assert all((np.diff([e.start for e in s.events]) >= 47).all() for s in senders)


def test_hops_that_abut_or_were_taken_for_one_are_one_hoppers():
    rng = np.random.default_rng(0)
    blank = covsense.sense(covsense.simulation.scene()).events[0]._replace(bandwidth=0.02)
    events = [
        blank._replace(start=start - 10, stop=stop + 10, frequency=rng.uniform(-0.4, 0.4))
        for start, stop in pairwise(np.delete(np.arange(60), [20, 41]) * 1000)
    ]
    (hopper,) = covsense.group_events(events)
    assert hopper.hops and hopper.period == pytest.approx(1000)


def test_bearings_part_devices_that_are_otherwise_alike():
    blank = covsense.sense(covsense.simulation.scene()).events[0]
    events = [
        blank._replace(start=100 * k, stop=100 * k + 50, bearings=(bearing,))
        for k, bearing in enumerate([359, 90, 1, 91])
    ]
    told = sorted((each.bearing + 1) % 360 for each in covsense.group_events(events))
    assert told == pytest.approx([1, 91.5])


def test_radios_on_a_common_slot_grid_stay_apart():
    rng = np.random.default_rng(3)
    truth, x = np.repeat(rng.random((3, 48)) < 0.45, 8, axis=1), noise(rng, 384 * SLOT)
    for on, centre in zip(truth, (-0.15, 0, 0.15), strict=True):
        x += np.repeat(on, SLOT) * emission(rng, len(x), centre, 0.25, 9)
    active = covsense.estimate_activity(x).active
    assert len(active) == 3 and (active[:, None] == truth).mean(axis=2).max(axis=0).min() > 0.97


def test_a_floor_that_the_agc_lowers_during_packets_is_no_transmitter():
    rng = np.random.default_rng(4)
    on = np.repeat(np.arange(16) % 4 == 1, 16 * SLOT)
    x = noise(rng, len(on)) + np.where(
        on, emission(rng, len(on), -0.2, 0.02, 12), emission(rng, len(on), 0.2, 0.7, -2)
    )
    assert np.mean(covsense.estimate_activity(x).active.any(axis=0) == on[::SLOT]) > 0.99


@pytest.mark.parametrize("gain", [0.5, 1, 2])
def test_an_always_on_carrier_reads_on_at_any_gain_and_off_once_it_ends(gain):
    rng = np.random.default_rng(5)
    carrier = emission(rng, 128 * SLOT, 0.1, 0.1, 0)
    spectrum = covsense.slot_spectra(carrier, SLOT, 64).mean(axis=0)
    known = covsense.Signatures([spectrum], np.ones(64), SLOT, components=[], owners=[])
    on = np.arange(128) < 64
    x = gain * (noise(rng, len(carrier)) + carrier * np.repeat(on, SLOT))
    decided = known.decode(x)[0]
    assert decided[on].all() and (gain > 1 or not decided[~on].any())


def test_a_hopper_that_comes_back_to_its_channels_is_one_transmitter():
    rng = np.random.default_rng(6)
    blank = covsense.sense(covsense.simulation.scene()).events[0]
    events = [
        blank._replace(start=900 * k, stop=900 * k + 500, frequency=channel / 10, bandwidth=0.05)
        for k, channel in enumerate(rng.integers(5, size=40))
    ]
    (sender,) = covsense.group_events(events)
    assert (sender.hops, sender.period) == (True, 900)
