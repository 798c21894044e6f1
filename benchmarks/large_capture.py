# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense sense` on a large capture, against `covsense.sense` on the same samples in memory."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation import scene

ROUNDS = 5
# A fresh parent, because a child inherits the peak memory of the process that starts it.
MEASURE = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
)


def write_capture(path: Path, size: float) -> None:
    values = np.concatenate([scene(seed=seed) for seed in range(8)]).view(np.float32) / 16
    if path.suffix == ".cu8":
        values = (values * 128 + 128).clip(0, 255).astype(np.uint8)
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(values.data)


def function_rate(x: np.ndarray) -> float:
    began = time.process_time()
    covsense.sense(x)
    return len(x) / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=4)
    size = parser.parse_args().gigabytes * 1e9
    print("format  function (MS/s)  command (MS/s)  ratio  peak (MB); rates are per CPU second")
    for format in ("cf32", "cu8"):
        with tempfile.TemporaryDirectory() as folder:
            write_capture(path := Path(folder, f"large.{format}"), size)
            recording = covsense.read_recording(path)
            x = recording.read(0, 2**26)
            arguments = [sys.executable, "-c", MEASURE, "covsense", "sense", str(path)]
            # In turns, so that a busy spell on the machine slows both.
            rounds = [
                (function_rate(x), *map(float, subprocess.check_output(arguments).split()))
                for _ in range(ROUNDS)
            ]
        rate, seconds, peak = np.median(rounds, axis=0)
        function, command = rate / 1e6, len(recording) / seconds / 1e6
        print(f"{format:6}{function:17.0f}{command:16.0f}{command / function:7.2f}{peak:11.0f}")


if __name__ == "__main__":
    main()
