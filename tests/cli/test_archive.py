# SPDX-License-Identifier: GPL-3.0-or-later
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from gnuradio import covsense

# The command has no threads when it forks, but pytest has.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")

GOOD = ["night/a.cf32", "night/c.sigmf-meta", "night/late/d.cf32"]


@pytest.fixture
def night(command, scene):
    """A folder with three captures, a bad one and other files."""
    Path("night/late").mkdir(parents=True)
    for number, name in enumerate(GOOD, 1):
        burst = (20_480 * number, 20_480 * (number + 1))
        scene(burst, windows=100).tofile(name.replace("-meta", "-data"))
    captures = [{"core:sample_start": 0, "core:datetime": "noon"}]
    Path(GOOD[1]).write_text(
        json.dumps({"global": {"core:datatype": "cf32_le"}, "captures": captures})
    )
    for name in ("b.cf32", "notes.txt", "._a.cf32"):
        Path("night", name).touch()


def test_a_bad_file_is_reported_and_the_rest_are_as_alone(command, night):
    outcome = command("sense", "night", "--json")
    found = json.loads(outcome.out)
    assert (outcome.status, found["sensed"], found["failed"]) == (1, 3, 1)
    assert found["files"].pop(1) == {
        "file": "night/b.cf32",
        "error": "night/b.cf32: the file is empty",
    }
    assert found["files"] == [json.loads(command("sense", name, "--json").out) for name in GOOD]
    bad, warning, total = outcome.err.splitlines()
    assert "night/b.cf32" in bad and "1 of 4 captures failed" in total
    assert "warning: night/c.sigmf-meta: ignoring core:datetime" in warning


def test_tables_come_in_order_and_a_pair_counts_once(command, night):
    outcome = command("sense", GOOD[2], "night/c.sigmf-data", GOOD[1], "--jobs", 1, "--annotate")
    assert GOOD[2] in outcome.err and outcome.out.count("Annotated c.sigmf-meta") == 1
    outcome = command("sense", GOOD[2], "night/c.sigmf-data", GOOD[1], GOOD[0])
    titles = [line.split(":")[0] for line in outcome.out.splitlines() if "complex" in line]
    assert (outcome.status, titles) == (0, GOOD[::-1])
    assert outcome.out.endswith("3 events in 3 captures\n")


def test_a_folder_of_bare_files_needs_a_format(command, scene):
    scene(windows=8).tofile("a.bin")
    outcome = command("sense", ".")
    assert outcome.status == 1 and "a.bin" in outcome.err and "--format" in outcome.err
    assert command("sense", ".", "--format", "cf32").out.endswith("in 1 capture\n")


def test_a_bad_profile_is_one_error(command, night):
    assert command("sense", "night", "--noise", "night/notes.txt").failed_with("notes.txt")


@pytest.mark.parametrize("stop", ["interrupt", "worker"])
def test_ctrl_c_and_a_dead_worker_end_it_without_a_traceback(night, stop):
    import psutil  # comes with distributed

    os.truncate(GOOD[2], 2**40)  # a sparse file that would take many minutes
    with subprocess.Popen(
        ["covsense", "sense", GOOD[0], GOOD[2]],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        if stop == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            workers[0].kill()
        errors = process.communicate(timeout=60)[1].decode()
    assert process.returncode == (130 if stop == "interrupt" else 1)
    assert "Traceback" not in errors and (stop == "interrupt" or GOOD[2] in errors)
    assert not any(worker.is_running() for worker in workers)


def test_a_cluster_gives_the_same(night, scene, tmp_path, monkeypatch):
    from distributed import LocalCluster

    def sense(*flags):
        arguments = ["covsense", "sense", "night", "--json", "--noise", "p.json", *flags]
        done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        return done.returncode, done.stdout, done.stderr

    covsense.NoiseProfile.measure(scene()).save("p.json")
    monkeypatch.chdir("/")  # the workers are in another folder than the command
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        local_directory=tmp_path / "dask",
    ) as cluster:
        remote = sense("--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 4
    assert remote == sense()
    assert json.loads(remote[1])["sensed"] == 3


def test_a_cluster_needs_the_extra(command, night, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = command("sense", "night", "--scheduler", "inproc://unused")
    assert outcome.failed_with("--scheduler", "pip install", "distributed")
