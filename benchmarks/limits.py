# SPDX-License-Identifier: GPL-3.0-or-later
"""What no code could beat on this machine, in millions of samples a second per channel."""

import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from timing import rate


@cache
def multiply_adds(lanes: int) -> float:
    """Millions a second."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "peak"), Path(__file__).with_name("peak.cc")
        flags = "-O2", "-march=native", "-ffp-contract=fast", f"-DLANES={lanes}"
        subprocess.run(["c++", *flags, source, "-o", program], check=True)
        return float(subprocess.check_output(program)) / 1e6


def reading(x: np.ndarray) -> float:
    """Of one pass over x, from whichever cache holds it."""
    floats = x.reshape(-1).view(np.float32)
    return rate(partial(np.dot, floats, floats), x.shape[-1], 0.05)


def covariance(x: np.ndarray, lags: int, lanes: int) -> float:
    """Of summing the products directly. FFTs can beat it at many lags."""
    channels, per_product = len(x), 4 if np.iscomplexobj(x) else 1
    products = channels**2 * (lags - 1) + channels * (channels - 1) / 2
    powers = channels * per_product**0.5
    return min(reading(x), multiply_adds(lanes) / (per_product * products + powers))
