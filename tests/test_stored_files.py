# SPDX-License-Identifier: GPL-3.0-or-later
"""Each reader of stored files, against damaged copies of a released file."""

import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense
from gnuradio.covsense.simulation import noise
from hypothesis import given, settings
from hypothesis import strategies as st
from support import quick

X = noise(np.random.default_rng(0), 2, 4096)
# The reader, and a use of what it read.
KINDS = {
    "sensing/noise_profile_v1.json": (
        covsense.NoiseProfile.load,
        lambda profile: covsense.sense(X[0].real if profile.real else X[0], noise=profile),
    ),
    "sensing/signal_model_v1.json": (
        covsense.SignalModel.load,
        lambda model: covsense.sense(X[0], method="ftm", signal=model),
    ),
    "activity/signatures_v1.json": (covsense.Signatures.load, lambda known: known.decode(X[0])),
    "estimation/lmmse_model_v1.json": (
        covsense.LmmseModel.load,
        lambda model: model.apply(X[: model.inputs]),
    ),
}
EXTREMES = [0, -1, 1, 2, 65, 2**31, 2**63, 10**400, 1e38, 1e-300, 1e308, np.nan, np.inf, "1", ""]
VALUES = st.recursive(
    st.sampled_from([*EXTREMES, None, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("band"), inner),
    max_leaves=4,
)


def damage(node, draw):
    key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
    if isinstance(node[key], dict | list) and node[key] and draw(st.integers(0, 3)):
        damage(node[key], draw)
    elif draw(st.integers(0, 4)):
        node[key] = draw(VALUES)
    else:
        del node[key]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", KINDS)
@settings(quick, max_examples=250)
@given(data=st.data())
def test_a_damaged_file_is_refused_by_name_or_works(name, tmp_path_factory, data):
    load, use = KINDS[name]
    document = json.loads((Path(__file__).parent / name).read_text())
    damage(document, data.draw)
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    try:
        loaded = load(path)
    except ValueError as error:
        assert "damaged.json" in str(error)
    else:
        use(loaded)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_opens(name, encoding, tmp_path):
    text = json.dumps(json.loads((Path(__file__).parent / name).read_text()), indent="\t")
    (tmp_path / "edited.json").write_text(text, encoding, newline="\r\n")
    load, use = KINDS[name]
    assert repr(use(load(tmp_path / "edited.json"))) == repr(
        use(load(Path(__file__).parent / name))
    )


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("content", [b"", b"[" * 10**5, b"\xff\xfe\x00", b"[1]", b"null"], ids=len)
def test_what_is_no_document_is_refused(name, content, tmp_path):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(ValueError, match=r"other\.json"):
        KINDS[name][0](tmp_path / "other.json")
