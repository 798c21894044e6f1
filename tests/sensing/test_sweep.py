# SPDX-License-Identifier: GPL-3.0-or-later
"""Random transmissions behind random receivers, with no settings."""

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import air, noise

N = 2**19


def test_busy_bands_are_boxed(rng):
    counts = np.zeros(3)
    for _ in range(12):
        sent = air.busy_band(rng, N, 15)
        found = covsense.sense(air.random_receiver(rng, air.on_air(rng, N, sent)))
        counts += (len(sent), *air.score(sent, found.events))
    total, boxed, others = counts
    assert total > 150 and boxed > 0.95 * total and others < 0.05 * total


@pytest.mark.parametrize("kind", air.KINDS)
def test_a_standing_signal_is_one_event_and_never_free(rng, kind):
    for _ in range(5):
        width = rng.uniform(0.02, 0.2)
        centre = rng.choice([-1, 1]) * rng.uniform(0.12, 0.2)
        sent = air.Transmission(kind, 0, N, centre, width, rng.uniform(10, 30))
        found = covsense.sense(air.random_receiver(rng, air.on_air(rng, N, [sent])))
        assert air.score([sent], found.events) == (1, 0), sent
        assert found.events[0].standing and found.detected.mean() > 0.98, sent


def test_noise_makes_no_events_and_alarms_at_the_rate_asked(rng):
    found = [covsense.sense(air.random_receiver(rng, noise(rng, N)), pfa=0.01) for _ in range(20)]
    assert not any(each.events for each in found)
    assert 0.004 < np.mean([each.detected for each in found]) < 0.014


def test_the_score_counts_misses_and_extra_events(rng):
    sent = [air.Transmission("flat", k, k + 9000, 0.1, 0.1, 20) for k in (40_000, 90_000)]
    events = covsense.sense(air.on_air(rng, 2**17, sent)).events
    assert air.score(sent, events) == (2, 0)
    assert air.score([sent[0], sent[1]._replace(centre=0.2)], events) == (1, 1)
