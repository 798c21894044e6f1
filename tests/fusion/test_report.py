# SPDX-License-Identifier: GPL-3.0-or-later
"""The wire format, and reading it from bytes that cannot be trusted."""

import contextlib
import math
import struct
import zlib

import numpy as np
import pytest
from gnuradio.covsense import FUSION_RULES, Fuser, Report
from gnuradio.covsense._native import native
from gnuradio.covsense.fusion.report import MAX_BYTES
from hypothesis import given, settings
from hypothesis import strategies as st
from support import quick

many = settings(quick, max_examples=200)
LAGS = np.array([0.25 - 0.5j, 0.125j], np.complex64)
REPORT = Report("nörth", 2.048, 1e6, 433.92e6, 1024, True, 0.5, 1000.0, LAGS)
DATA = REPORT.to_bytes()


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def test_version_1_is_as_the_manual_says():
    header = "43565352 01 01 0300 00040000 fca9f1d24d620040 0000000080842e41 0000000018ddb941"
    rest = "000000000000e03f 00007a44 06 6ec3b6727468 0000803e 000000bf 00000000 0000003e"
    stored = sealed(bytes.fromhex(header + rest))
    read = Report.from_bytes(stored)
    assert (read[:-1], read.correlation.tolist()) == (REPORT[:-1], LAGS.tolist())
    assert stored == DATA


def test_an_unknown_tuning_stays_unknown():
    data = REPORT._replace(center_frequency=None).to_bytes()
    assert Report.from_bytes(data).center_frequency is None


def test_a_later_version_is_named():
    with pytest.raises(ValueError, match="version=2"):
        Report.from_bytes(sealed(DATA[:4] + b"\2" + DATA[5:-4]))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("time", math.inf),
        ("sample_rate", 0),
        ("center_frequency", math.inf),
        ("p_value", math.nan),
        ("p_value", -0.1),
        ("snapshots", 2000),
        ("correlation", np.array([2, 0])),
        ("correlation", np.array([0, math.nan])),
        ("name", "a\nb"),
        ("name", ""),
    ],
)
def test_an_impossible_value_is_named(field, value):
    with pytest.raises(ValueError, match=field):
        Report.from_bytes(REPORT._replace(**{field: value}).to_bytes())


def test_every_flipped_bit_and_every_cut_is_refused():
    whole = int.from_bytes(DATA, "little")
    flipped = [(whole ^ 1 << bit).to_bytes(len(DATA), "little") for bit in range(8 * len(DATA))]
    for data in [*flipped, *(DATA[:n] for n in range(len(DATA))), DATA + b"\0"]:
        with pytest.raises(ValueError):
            Report.from_bytes(data)


@many
@given(st.sampled_from([b"", DATA[:5], DATA[:48]]), st.binary(max_size=200))
def test_any_bytes_give_a_report_or_a_value_error(start, rest):
    with contextlib.suppress(ValueError):
        Report.from_bytes(sealed(start + rest))


@many
@given(
    st.dictionaries(st.integers(4, len(DATA) - 5), st.integers(0, 255), max_size=4),
    st.sampled_from(FUSION_RULES),
)
@pytest.mark.filterwarnings("error")
def test_a_wrong_report_with_a_right_checksum_cannot_hide_a_signal(edits, rule):
    body = bytes(edits.get(at, byte) for at, byte in enumerate(DATA[:-4]))
    fuser = Fuser(1e6, lags=3, rule=rule, center_frequency=433.92e6)
    fuser.add(sealed(body), 0)
    fuser.add(REPORT._replace(name="sure", p_value=1e-9).to_bytes(), 0)
    decisions = {each.time: each for each in fuser.finish()}
    assert decisions[2.048].state == "occupied"
    assert all(0 <= each.p_value <= 1 for each in decisions.values() if each.sensors)


junk = st.binary(max_size=60) | st.integers(0, len(DATA) - 5).map(lambda n: DATA[:n])


@many
@given(st.lists(junk, max_size=6), st.integers(1, 300))
def test_reports_are_found_among_junk_however_the_stream_is_cut(gaps, chunk):
    sent = [REPORT._replace(name=f"s{i}").to_bytes() for i in range(len(gaps))]
    stream = b"".join(map(bytes.__add__, gaps, sent)) + bytes(MAX_BYTES)
    found, rest = [], b""
    for at in range(0, len(stream), chunk):
        pieces, rest = native.split_reports(rest + stream[at : at + chunk])
        found += pieces
        assert len(rest) < MAX_BYTES
    assert [each for each in found if each in sent] == sent
