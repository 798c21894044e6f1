# SPDX-License-Identifier: GPL-3.0-or-later
"""The front of the command: its help and its version."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from gnuradio import gr
from gnuradio.covsense import cli
from gnuradio.covsense.cli.program import SUBCOMMANDS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_it_answers_without_numpy_or_gnuradio(option):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(["covsense", option], env=environment, capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "argparse" in imported
    assert not imported & {"numpy", "gnuradio"}


def test_the_version_is_that_of_the_conda_recipe(command):
    version = re.search(r"version: (\S+)", (ROOT / "packaging/conda/recipe.yaml").read_text())[1]
    gnuradio = f"{gr.major_version()}.{gr.api_version()}.{gr.minor_version()}"
    assert command("--version").out.startswith(
        f"covsense {version}, built for GNU Radio {gnuradio}"
    )


def test_every_subcommand_is_listed_and_has_help(command):
    folder = Path(cli.__file__).parent
    written = {
        path.relative_to(folder).parts[0].removesuffix(".py")
        for path in folder.rglob("*.py")
        if "\ndef add_parser(" in path.read_text()
    }
    assert written == set(SUBCOMMANDS)
    for name, summary in SUBCOMMANDS.items():
        assert summary[:30] in command("--help", name).out
        assert command(name, "--help").out.startswith(f"usage: covsense {name}")
