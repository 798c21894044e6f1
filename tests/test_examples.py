# SPDX-License-Identifier: GPL-3.0-or-later
"""The examples, as a user runs them."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

EXAMPLES = Path(__file__).parents[1] / "examples"
EXPECTED_OUTPUT = {
    "sense_scene": ("(event . stop)", 3),
    "activity_auto": ("(event . transmitter)", 3),
    "activity_tensor": ("(event . transmitter)", 3),
    "count_sources": ("(sources . 3)", 1),
}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.grc")), ids=lambda path: path.stem)
def test_a_flowgraph_compiles_and_runs(path, tmp_path):
    run("grcc", "-o", tmp_path, path)
    name = yaml.safe_load(path.read_text())["options"]["parameters"]["id"]
    words, least = EXPECTED_OUTPUT[name]
    assert run(sys.executable, tmp_path / f"{name}.py", cwd=tmp_path).count(words) >= least


def test_the_count_drives_a_direction_finder():
    line = next(
        each
        for each in run(sys.executable, EXAMPLES / "direction_finder.py").splitlines()
        if each[0] == "3"
    )
    assert [int(word) for word in line.split()[3:6]] == pytest.approx([-40, 5, 35], abs=4)


def test_the_demo_finds_what_it_sent():
    found = run(sys.executable, EXAMPLES / "demo.py").partition("Found")[2]
    assert [round(float(line.split()[4]), 2) for line in found.splitlines()[1:]] == [
        433.97,
        433.89,
        433.86,
    ]
