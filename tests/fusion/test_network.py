# SPDX-License-Identifier: GPL-3.0-or-later
"""The examples: real processes, joined by GNU Radio's ZeroMQ blocks on loopback."""

import subprocess
import sys
from pathlib import Path

import pytest
from gnuradio import blocks, gr, zeromq

EXAMPLES = Path(__file__).parents[2] / "examples"
ANY_PORT = "tcp://127.0.0.1:*"


@pytest.fixture
def launch():
    started = []

    def start(*arguments):
        command = [sys.executable, EXAMPLES / "cooperative_network.py", "--seconds=150", *arguments]
        started.append(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def wait_for(process, *words):
    return next(line for line in process.stdout if all(word in line for word in words))


def test_the_center_outlives_garbage_and_a_killed_sensor(launch, rng):
    sensors = [launch("sensor", ANY_PORT, f"--name=s{i}") for i in range(3)]
    addresses = [wait_for(each, "publishes on").split()[-1] for each in sensors]

    # As a PMT, this begins a vector of 32 GiB, which aborts a ZMQ message source.
    garbage = bytes.fromhex("0a0bffffffff0100") + b"CVSR" + rng.bytes(500)
    faulty, sink = gr.top_block(), zeromq.pub_sink(len(garbage), 1, ANY_PORT)
    source = blocks.vector_source_b(list(garbage), True, len(garbage))
    faulty.connect(source, blocks.throttle(len(garbage), 50), sink)
    faulty.start(1)
    try:
        center = launch("center", *addresses, sink.last_endpoint())
        wait_for(center, "malformed report")
        wait_for(center, "(sensors . 3)", "occupied")
        sensors[0].kill()
        wait_for(center, "(sensors . 2)", "free")
        wait_for(center, "(sensors . 2)", "occupied")
        launch("sensor", addresses[0], "--name=s0")
        wait_for(center, "(sensors . 3)", "free")
    finally:
        faulty.stop()
        faulty.wait()


def test_the_flowgraph_finds_the_bursts(tmp_path):
    options = {"capture_output": True, "text": True, "check": True, "timeout": 120}
    subprocess.run(["grcc", "-o", tmp_path, EXAMPLES / "cooperative_scene.grc"], **options)
    printed = subprocess.run([sys.executable, tmp_path / "cooperative_scene.py"], **options).stdout
    assert printed.count("(state . occupied)") >= 3
    assert "(state . free)" in printed and "(sensors . 3)" in printed
