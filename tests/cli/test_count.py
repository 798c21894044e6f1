# SPDX-License-Identifier: GPL-3.0-or-later
import json

import numpy as np
import pytest
from gnuradio.covsense.simulation import scene

X = scene("array")


@pytest.mark.parametrize("form", ["npy", "sigmf", "files"])
def test_every_form_of_an_array_capture_gives_the_same_counts(command, tmp_path, form):
    np.save("a.npy", X)
    X.T.tofile("a.sigmf-data")
    header = {"core:datatype": "cf32_le", "core:num_channels": 4, "core:version": "1.0.0"}
    (tmp_path / "a.sigmf-meta").write_text(
        json.dumps({"global": header, "captures": [{"core:sample_start": 0}], "annotations": []})
    )
    for channel, row in enumerate(X):
        row.tofile(f"{channel}.cf32")
    files = {"npy": ["a.npy"], "sigmf": ["a.sigmf-meta"], "files": [f"{k}.cf32" for k in range(4)]}
    report = json.loads(command("count", *files[form], "--json").out)
    assert [change["sources"] for change in report["changes"]] == [0, 1, 2, 3, 1]
    assert (report["channels"], report["windows"], report["sources"]) == (4, 512, 1)


def test_the_table_gives_times_and_obeys_limits(command):
    np.save("a.npy", X)
    printed = command("count", "a.npy", "--rate", "65536", "--max-rank", "2").out
    assert "from 3.0000 s: 2 sources" in printed
    assert "3 sources" not in printed


def test_channels_that_do_not_match_or_are_silent_are_refused(command):
    X[0].tofile("a.cf32")
    X[1, :5000].tofile("short.cf32")
    np.zeros_like(X[0]).tofile("dead.cf32")
    assert command("count", "a.cf32", "short.cf32").failed_with("short.cf32", "length")
    assert command("count", "a.cf32", "dead.cf32").failed_with("silent")
