# SPDX-License-Identifier: GPL-3.0-or-later
"""What ten times the input costs each subcommand, in processor time and in peak memory."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from gnuradio.covsense.simulation import scene
from large_capture import MEASURE

SMALL = 2**24  # samples, about
COMMANDS = {
    "sense": "bursts",
    "sense --subbands 64": "wideband",
    "sense --plot picture.png": "bursts",
    "count": "bursts",
    "activity": "packets",
}


def cost(command: str, x: np.ndarray, repeats: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "capture.cf32").open("wb") as file:
            for _ in range(repeats):
                file.write(x.data)
        arguments = [sys.executable, "-c", MEASURE, "covsense", *command.split(), file.name]
        return [float(word) for word in subprocess.check_output(arguments, cwd=folder).split()]


def main() -> None:
    print("| `covsense` | Seconds | MB |\n|---|--:|--:|")
    for command, name in COMMANDS.items():
        x = scene(name)
        costs = (cost(command, x, times * (SMALL // len(x))) for times in (1, 10))
        seconds, megabytes = zip(*costs, strict=True)
        print("| `{}` | {:.1f}, {:.1f} | {:.0f}, {:.0f} |".format(command, *seconds, *megabytes))


if __name__ == "__main__":
    main()
