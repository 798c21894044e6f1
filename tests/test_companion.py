# SPDX-License-Identifier: GPL-3.0-or-later
"""Each block's YAML, through Companion's own model and code generator."""

import os
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense, gr
from gnuradio.covsense.simulation import noise
from gnuradio.grc.core.platform import Platform

BLOCKS = sorted(
    path.name.split(".")[0] for path in Path(__file__).parents[1].glob("grc/*.block.yml")
)


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    made = Platform(
        name="test", prefs=gr.prefs(), version=gr.version(), version_parts=("3", "10", "0")
    )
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
    if "qtgui" in key:
        return
    made = eval(block.templates.render("make"), {"covsense": covsense})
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
        eval(f"made.{callback}")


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
    ("key", "values"),
    [
        ("spectrum_sensor", {"pfa": 5}),
        ("spectrum_sensor", {"method": "ec"}),
        ("spectrum_sensor", {"method": "energy", "noise": "white"}),
        ("covariance", {"lags": 2000}),
        ("source_counter", {"channels": 1}),
        ("detector", {"geometry": "stated", "lags": 3}),
    ],
)
def test_a_wrong_setting_is_flagged(platform, key, values):
    assert place(platform, f"covsense_{key}", **values)[0]
