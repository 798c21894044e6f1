# SPDX-License-Identifier: GPL-3.0-or-later
"""Whatever a capture is called, and whatever its metadata says: a result, or one clear line."""

import json
import os
from pathlib import Path

import pytest
from gnuradio.covsense.recordings.names import parse_name
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from support import quick

fuzz = settings(quick, suppress_health_check=[HealthCheck.function_scoped_fixture])
PARTS = (
    *("gqrx_", "20240101_120000", "00010101_000000", "Z", "_fc", "MHz", "Hz", "Sps", "M", "k"),
    *("433.92", "250", "0", "0.000000001", 40 * "9", "٤٣٣", "²", "1e9"),
    *"_-.,$%{}\\'\" \n\x1bé電\udce9",
)
NAMES = st.lists(st.sampled_from(PARTS), max_size=8).map("".join)
ODD = st.sampled_from(
    [0, 1, -1, 2.5, 3, 5000, 2**63 - 1, 10**400, 1e-320, 1e12, float("nan"), True, None, "", [], {}]
) | st.sampled_from(["a\0", "..", "9999-12-31T23:59:60Z", "0001-01-01T00:00:00+01:00", "cu8"])
GLOBAL = ("datatype", "sample_rate", "num_channels", "offset", "dataset", "trailing_bytes")
CAPTURE = ("sample_start", "frequency", "datetime", "global_index", "header_bytes")


@pytest.fixture
def samples(scene):
    return scene((20_480, 25_600), windows=32).tobytes()


def assert_handled(outcome, name=""):
    errors = [line for line in outcome.err.splitlines() if "warning: " not in line]
    if outcome.status:
        assert len(errors) == 1 and name in errors[0], outcome
    else:
        assert errors == [] and "valid windows occupied" in outcome.out, outcome


@settings(quick, max_examples=500)
@given(NAMES | st.text())
def test_a_name_gives_usable_facts_or_none(name):
    _, rate, tuning, _ = parse_name(name)
    assert rate is None or 0 < rate <= 1e12
    assert tuning is None or 0 <= tuning <= 1e12


@fuzz
@given(NAMES.filter(lambda name: len(os.fsencode(name)) < 250))
@example("-")
def test_no_name_keeps_a_capture_from_being_sensed(command, samples, name):
    Path(f"{name}.cf32").write_bytes(samples)
    outcome = command("sense", "--", f"{name}.cf32")
    assert (outcome.status, outcome.err) == (0, "") and "\n1 event; " in outcome.out
    assert "\x1b" not in outcome.out  # which a terminal would obey


@fuzz
@given(
    st.dictionaries(st.sampled_from((*GLOBAL, "extensions", "metadata_only")), ODD, max_size=1),
    st.dictionaries(st.sampled_from(CAPTURE), ODD, max_size=1),
)
@example({"sample_rate": 1e-320}, {})
@example({"sample_rate": 1}, {"global_index": 2**63 - 1})
def test_odd_metadata(command, samples, info, capture):
    def core(fields):
        return {f"core:{key}": value for key, value in fields.items()}

    first = {"sample_start": 0, "frequency": 1e8, "datetime": "2024-01-01T12:00:00Z"}
    metadata = {
        "global": core({"datatype": "cf32_le", "sample_rate": 1e5, **info}),
        "captures": [core(first), core({"sample_start": 4096, **capture})],
    }
    Path("a.sigmf-data").write_bytes(samples)
    Path("a.sigmf-meta").write_text(json.dumps(metadata))
    assert_handled(command("sense", "a.sigmf-meta", "--annotate"), "a.sigmf-meta")
