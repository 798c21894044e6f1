# SPDX-License-Identifier: GPL-3.0-or-later
"""Each block's YAML, through Companion's own model and code generator."""

import inspect
import os
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from gnuradio import covsense, gr
from gnuradio.covsense.simulation import noise
from gnuradio.grc.core.platform import Platform
from offscreen import application

BLOCKS = sorted(
    path.name.split(".")[0] for path in Path(__file__).parents[1].glob("grc/*.block.yml")
)


@pytest.fixture(scope="module")
def platform():
    application()
    # Companion 3.10.12 needs the prefix, and 3.10.5 refuses it.
    wanted = inspect.signature(Platform.Config).parameters
    extra = {"install_prefix": gr.prefix()} if "install_prefix" in wanted else {}
    made = Platform(gr.version(), version_parts=("3", "10", "0"), prefs=gr.prefs(), **extra)
    made.build_library(
        [*os.environ["GRC_BLOCKS_PATH"].split(":"), f"{gr.prefix()}/share/gnuradio/grc/blocks"]
    )
    return made


def place(platform, key, **values):
    """The block's complaints, other than of unconnected ports, and the block."""
    graph = platform.make_flow_graph()
    block = graph.new_block(key)
    for name, value in {"id": "it", **values}.items():
        block.params[name].set_value(str(value))
    graph.rewrite()
    block.validate()
    return [text for text in block.get_error_messages() if "not connected" not in text], block


def assert_builds(platform, key, **values):
    errors, block = place(platform, key, **values)
    assert errors == [], values
    # As in a generated flowgraph, whose own layouts are mocked
    names = {"covsense": covsense, "self": mock.Mock()}
    exec(block.templates.render("imports"), names)
    exec(f"self.it = {block.templates.render('make')}", names)
    made = names["self"].it
    for ports, signature in (
        (block.active_sinks, made.input_signature()),
        (block.active_sources, made.output_signature()),
    ):
        sizes = [
            {"complex": 8, "byte": 1}.get(p.dtype, 4) * p.vlen
            for p in ports
            if p.domain == "stream"
        ]
        assert sizes == [signature.sizeof_stream_item(port) for port in range(len(sizes))]
    for callback in block.templates.render("callbacks"):
        exec(f"self.it.{callback.removeprefix('self.it.')}", names)


@pytest.mark.parametrize("key", BLOCKS)
def test_a_block_builds_with_its_defaults_and_with_each_choice(
    platform, key, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    block = place(platform, key)[1]
    channels = 4 if key.endswith(("source_counter", "rank_estimator")) else 1
    covsense.NoiseProfile.measure(noise(np.random.default_rng(0), channels, 2**17)).save(
        "noise.json"
    )
    covsense.SignalModel(np.ones((16, 16)), 1).save("model.json")
    files = {
        name: file
        for name, file in {"profile": "noise.json", "signal": "model.json"}.items()
        if name in block.params
    }
    assert len(block.documentation[""]) > 150
    assert_builds(platform, key)
    for name, parameter in block.params.items():
        for choice in parameter.options if parameter.dtype == "enum" else ():
            assert_builds(platform, key, **files, **{name: choice})


@pytest.mark.parametrize(
    ("key", "values", "label"),
    [
        ("spectrum_sensor", {"pfa": 5}, "False Alarm Rate"),
        ("spectrum_sensor", {"method": "ec"}, "Signal Model File"),
        ("spectrum_sensor", {"method": "energy", "noise": "white"}, "Noise"),
        ("spectrum_sensor", {"lags": 2}, "Lags"),
        ("spectrum_sensor", {"method": "mme", "lags": 32, "window": 64}, "Window"),
        ("spectrum_sensor", {"window": 4096, "hop": 2}, "Hop"),
        ("covariance", {"lags": 2000}, "Lags"),
        ("covariance", {"lags": 513}, "multiple of 4"),
        ("source_counter", {"channels": 1}, "Channels"),
        ("source_counter", {"method": "factor", "forward_backward": True}, "Coherent Paths"),
        ("detector", {"geometry": "stated", "lags": 3}, "Lags"),
        ("change_detector", {"size": 1}, "Ignore Gain"),
        ("activity_estimator", {"delay": 10**6}, "Learning Delay"),
        ("qtgui_sensing_view", {"show": "counter", "size": 1}, "Matrix Size"),
        ("qtgui_band_view", {"span": 0}, "Time Span"),
    ],
)
def test_a_wrong_setting_is_flagged_in_the_dialogs_own_words(platform, key, values, label):
    errors = place(platform, f"covsense_{key}", **values)[0]
    assert any(label in text and text.endswith("failed.") for text in errors), errors


@pytest.mark.parametrize("key", BLOCKS)
def test_a_block_is_in_a_subgroup_of_the_one_category(platform, key):
    category = platform.blocks[key].category
    assert len(category) == 2 and category[0] == "CovSense"
