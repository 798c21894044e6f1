# SPDX-License-Identifier: GPL-3.0-or-later
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gnuradio.covsense.radio import Pipe

BURSTS = ((102_400, 128_000), (286_720, 307_200))


@pytest.fixture
def piped(command, scene, monkeypatch):
    """Runs the command with a.cu8 on standard input."""
    (scene(*BURSTS).view(np.float32) * 128 + 128).astype(np.uint8).tofile("a.cu8")

    def run(*arguments):
        with open("a.cu8") as file:
            monkeypatch.setattr(sys, "stdin", file)
            return command(*arguments)

    return run


@pytest.mark.parametrize("flags", [[], ["--subbands", "8"]])
def test_standard_input_gives_what_the_file_does(piped, flags):
    flags = ["--format", "cu8", "--rate", "256k", "--freq", "1G", "--json", *flags]
    live, stored = (json.loads(piped("sense", name, *flags).out) for name in ("-", "a.cu8"))
    assert live == stored | {"file": "stdin"} and len(live["events"]) == 2


def test_a_duration_ends_it(piped):
    flags = ["--format", "cu8", "--rate", "256k", "--duration", "0.25s", "--json"]
    found = json.loads(piped("sense", "-", *flags).out)
    assert (found["samples"], found["events"]) == (64_000, [])


def test_reads_may_end_within_a_sample():
    x = np.arange(6, dtype=np.complex64)
    reader, writer = os.pipe()
    chunks, received = Pipe(reader, "cf32").chunks(), []
    for start, stop in ((0, 11), (11, 29), (29, 47)):
        os.write(writer, x.tobytes()[start:stop])
        received += next(chunks).tolist()
    os.close(writer)
    assert (received, list(chunks)) == (x[:5].tolist(), [])
    os.close(reader)


@pytest.mark.parametrize(
    ("flags", "ending"), [([], signal.SIGINT), (["--json"], signal.SIGTERM)], ids=["table", "json"]
)
def test_events_show_as_they_end_and_a_signal_ends_it_cleanly(piped, flags, ending):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    with subprocess.Popen(
        ["covsense", "sense", "-", "--format", "cu8", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
    ) as process:
        process.stdin.write(Path("a.cu8").read_bytes())
        process.stdin.flush()
        shown = b""
        while not re.search(rb"\b102[34]\d\d\b", shown):
            shown += process.stdout.readline() or pytest.fail("it ended first")
        process.send_signal(ending)
        shown += process.stdout.read()
        assert process.wait() == 0
    assert len(json.loads(shown)["events"]) == 2 if flags else b"\n2 events; " in shown


def test_calibrate_takes_it_too(piped):
    assert piped("calibrate", "-", "--format", "cu8", "-o", "p.json").status == 0
    assert piped("sense", "a.cu8", "--noise", "p.json").status == 0


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("-", "--format"),
        ("- --format wav", "raw format"),
        ("- --format cu8 --duration 1", "--rate"),
        ("- --format cu8 --rate 1k --duration 0", "--duration"),
        ("- --format cu8 --rate 1k --duration 1 --json", "do not fill a window"),
        ("- a.cu8", "other files"),
        ("a.cu8 --duration 1", "--duration"),
        ("a.cu8 --gain 1", "--gain"),
        ("", "FILE"),
    ],
)
def test_mistakes_get_one_line(piped, arguments, phrase):
    outcome = piped("sense", *arguments.split())
    assert outcome.failed_with(phrase) and outcome.out == "", outcome


def test_a_program_that_wrote_nothing_is_not_a_free_band(piped):
    Path("a.cu8").write_bytes(b"")
    assert piped("sense", "-", "--format", "cu8").failed_with("no samples came")
