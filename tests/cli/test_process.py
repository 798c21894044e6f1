# SPDX-License-Identifier: GPL-3.0-or-later
"""The installed command as a process: terminals, pipes, signals and memory."""

import fcntl
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest


@pytest.fixture
def capture(tmp_path, scene):
    scene((102_400, 128_000)).tofile(tmp_path / "a.cf32")
    return tmp_path / "a.cf32"


def test_help_loads_no_slow_library():
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(["covsense", "--help"], env=environment, capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "calibrate" in done.stdout and "argparse" in imported
    assert not imported & {"scipy", "sigmf", "soundfile", "matplotlib", "tqdm"}


def test_a_closed_pipe_ends_it_quietly(capture):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["covsense", "sense", capture], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error(capture):
    with open("/dev/full", "w") as full:
        done = subprocess.run(["covsense", "sense", capture], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr.count(b"\n") == 1 and b"No space" in done.stderr


def test_a_terminal_shows_progress_until_ctrl_c(capture):
    os.truncate(capture, 2**38)  # a sparse file that would take minutes
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with subprocess.Popen(
        ["covsense", "sense", capture, "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"%|") < 2:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    shown += os.read(screen, 65536)
    os.close(screen)
    assert b"covsense: interrupted" in shown and b"Traceback" not in shown


def test_memory_does_not_grow_with_the_file(capture):
    def peak_kilobytes():
        # A fresh parent, because a child inherits the peak of the process that starts it.
        script = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        arguments = [sys.executable, "-c", script, "covsense", "sense", capture]
        return int(subprocess.check_output(arguments).split()[-1])

    small = peak_kilobytes()
    os.truncate(capture, 300_000_000)
    assert peak_kilobytes() < small + 20_000
