# SPDX-License-Identifier: GPL-3.0-or-later
import itertools

import numpy as np
import pytest
from gnuradio.covsense import Signatures, slot_spectra
from gnuradio.covsense.activity.always_on import CONVINCING, on_with_hindsight
from gnuradio.covsense.activity.tracker import Tracker
from gnuradio.covsense.simulation import emission, noise

SLOT, SLOTS, END = 2048, 400, 200
TIME = np.arange(SLOTS * SLOT) // SLOT


def scene(rng, snr_db):
    """A carrier that ends, and packets that come and go over it throughout."""
    carrier, packets = (
        emission(rng, len(TIME), 0.1, 0.2, snr_db),
        emission(rng, len(TIME), 0.1, 0.3, 5),
    )
    spectra = [slot_spectra(each).mean(axis=0) for each in (carrier, packets)]
    known = Signatures(spectra, np.ones(64), SLOT, components=spectra[1:], owners=[1])
    return known, noise(rng, len(TIME)) + carrier * (TIME < END) + packets * (TIME % 50 > 39)


@pytest.mark.parametrize("snr_db", [-14, -10, 0, 20])
def test_it_reads_off_from_where_it_ends(rng, snr_db):
    known, x = scene(rng, snr_db)
    on = known.decode(x)[0]
    assert on[: END - 12].all()
    assert not on[END + 5 :].any()


@pytest.mark.parametrize("piece", [1, 7, SLOTS])
def test_a_stream_gathers_the_evidence_however_it_is_cut(rng, piece):
    known, x = scene(rng, -14)
    tracker = Tracker(signatures=known, relearn=None)
    pieces = np.split(x, range(piece * SLOT, len(x), piece * SLOT))
    on = np.concatenate([tracker.feed(each)[0] for each in pieces]) & 1
    assert on[:END].all()
    assert not on[END + 20 :].any()


def test_a_fall_of_the_gain_is_not_its_end(rng):
    known, x = scene(rng, -10)
    assert known.decode(x[: END * SLOT] / 2)[0].all()


@pytest.mark.parametrize("seed", range(20))
def test_hindsight_finds_the_cheapest_path(seed):
    evidence = np.random.default_rng(seed).normal(0, 15, 8)

    def cost(on):
        return evidence @ on + CONVINCING * np.count_nonzero(np.diff(on, prepend=1))

    best = min(map(np.array, itertools.product((0, 1), repeat=8)), key=cost)
    assert on_with_hindsight(evidence).tolist() == best.astype(bool).tolist()
