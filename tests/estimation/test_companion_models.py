# SPDX-License-Identifier: GPL-3.0-or-later
"""The jammer example, with each other way that Companion offers to give the estimator a model."""

import runpy
import subprocess
from pathlib import Path

import numpy as np
import yaml
from gnuradio import covsense
from gnuradio.covsense.simulation import scene

EXAMPLE = Path(__file__).parents[2] / "examples" / "cancel_jammer.grc"


def test_a_model_comes_from_captures_a_file_or_a_variable(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    y = scene("jammed")
    np.save("alone.npy", y[:, :9000])
    np.save("mixed.npy", y[:, -9000:])
    learned = covsense.learn_lmmse("alone.npy", "mixed.npy", reference=2)
    learned.save("it's saved.json")
    ways = {
        "captures": {
            "interference_capture": "alone.npy",
            "mixed_capture": "mixed.npy",
            "reference": "2",
        },
        "saved": {"file": "it's saved.json"},
        "given": {"model": "[[samp_rate, 0, 0, 0]]"},
    }
    graph = yaml.safe_load(EXAMPLE.read_text())
    graph["options"]["parameters"]["generate_options"] = "no_gui"
    named = {block["name"]: block for block in graph["blocks"]}
    named["constellation"].update(id="blocks_null_sink", parameters={"num_inputs": "5"})
    named["messages"]["parameters"] = {"state": "input"}
    graph["blocks"].append(
        named["scene"]
        | {"name": "states", "id": "blocks_null_source", "parameters": {"type": "byte"}}
    )
    graph["connections"].append(["states", "0", "messages", "1"])
    for port, (name, parameters) in enumerate(ways.items(), 2):
        graph["blocks"].append(named["estimator"] | {"name": name, "parameters": parameters})
        graph["connections"] += [["scene", str(k), name, str(k)] for k in range(4)]
        graph["connections"].append([name, "0", "constellation", str(port)])
    Path("ways.grc").write_text(yaml.safe_dump(graph))
    subprocess.run(["grcc", "-o", ".", "ways.grc"], check=True, timeout=120)

    made = runpy.run_path("cancel_jammer.py")["cancel_jammer"]()
    np.testing.assert_array_equal(made.captures.model.gain, learned.gain)
    np.testing.assert_array_equal(made.saved.model.gain, learned.gain)
    made.set_samp_rate(7)
    assert made.given.model.gain.tolist() == [[7, 0, 0, 0]]
