# SPDX-License-Identifier: GPL-3.0-or-later
import json
import os
from pathlib import Path

import pytest
from full_disk import full_disk
from sigmf import validate

BURSTS = ((102_400, 128_000), (204_800, 256_000))
META = Path("a.sigmf-meta")
THEIRS = {"core:sample_start": 150_000, "core:sample_count": 5, "core:label": "signal"}


@pytest.fixture
def record(command, scene):
    def write(capture=(), annotations=(THEIRS,), **info):
        scene(*BURSTS).tofile("a.sigmf-data")
        info = {"datatype": "cf32_le", "version": "1.2.0", "author": "Zoë", **info}
        metadata = {
            "global": {f"core:{key}": value for key, value in info.items()},
            "captures": [{"core:sample_start": info.get("offset", 0), **dict(capture)}],
            "annotations": list(annotations),
        }
        META.write_text(json.dumps(metadata))
        return metadata

    return write


def annotate(command, *flags):
    outcome = command("sense", "a.sigmf-data", "--annotate", *flags)
    assert (outcome.status, outcome.err) == (0, "")
    validate.main((str(META),))
    return json.loads(META.read_bytes())


@pytest.mark.filterwarnings("ignore:Data source ends")  # the library overlooks core:offset there
@pytest.mark.parametrize("flags", [[], ["--subbands", "16", "--window", "1024", "--json"]])
def test_events_join_what_the_file_has_once(command, record, flags):
    before = record({"core:frequency": 868e6}, sample_rate=1e6, offset=100_000)
    after = annotate(command, *flags)
    theirs, *ours = after["annotations"]
    assert after | {"annotations": [theirs]} == before
    for each, (start, stop) in zip(ours, BURSTS, strict=True):
        assert each["core:sample_start"] == pytest.approx(100_000 + start, abs=1024)
        assert each["core:sample_count"] == pytest.approx(stop - start, abs=2048)
        assert 868.1e6 < each["core:freq_lower_edge"] < 868.2e6 < each["core:freq_upper_edge"]
    assert annotate(command, *flags) == after
    assert len(annotate(command, "--window", "2048")["annotations"]) == 3


def test_an_annotation_that_the_user_edited_is_kept_and_not_doubled(command, record):
    record(sample_rate=1e6)
    metadata = annotate(command)
    metadata["annotations"][0]["core:label"] = "doorbell"
    META.write_text(json.dumps(metadata))
    assert annotate(command) == metadata


def test_edges_follow_what_the_file_states(command, record):
    record(annotations=[])
    assert "core:freq_lower_edge" not in annotate(command)["annotations"][0]
    first = annotate(command, "--rate", "1M", "--freq", "868M")["annotations"][0]
    assert first["core:freq_lower_edge"] == pytest.approx(0.2e6, abs=2e4)


def test_a_full_disk_loses_nothing(command, record):
    record(description=2000 * "x")  # longer than the table, which goes to a file too
    before = META.read_bytes()
    with full_disk(len(before) + 10):
        outcome = command("sense", META, "--annotate")
    assert outcome.failed_with("a.sigmf-meta") and "Annotated" not in outcome.out
    assert (META.read_bytes(), sorted(os.listdir())) == (before, ["a.sigmf-data", "a.sigmf-meta"])


def test_an_unjudged_capture_keeps_its_annotations(command, record):
    record()
    before = annotate(command)
    Path("a.sigmf-data").write_bytes(bytes(80_000))
    assert command("sense", META, "--annotate").failed_with("nothing was judged")
    assert json.loads(META.read_bytes()) == before


def test_what_cannot_be_annotated_is_refused_before_the_work(command, record, scene):
    record(annotations=[{"core:label": "where?"}])
    scene().tofile("b.cf32")
    for name, phrase in ((META, "core:sample_start"), ("b.cf32", ".sigmf-meta")):
        outcome = command("sense", name, "--annotate")
        assert outcome.failed_with(str(name), phrase) and outcome.out == ""
