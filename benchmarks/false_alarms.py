# SPDX-License-Identifier: GPL-3.0-or-later
"""Measured over asked false-alarm rates in white noise, and the time to make the thresholds."""

import argparse
import time
from typing import Any

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation import noise
from scipy import linalg

RATES = (1e-1, 1e-2, 1e-4)
GEOMETRIES: list[dict[str, Any]] = [
    {"channels": 1, "lags": 8, "window": 128},
    {"channels": 1, "lags": 4, "window": 256},
    {"channels": 4, "lags": 1, "window": 64},
    {"channels": 2, "lags": 4, "window": 128, "hop": 32},
    {"channels": 1, "lags": 8, "window": 64, "forgetting": 0.7},
]


def measure(geometry: dict[str, Any], windows: int) -> dict[str, tuple[float, list[float]]]:
    channels, hop = geometry["channels"], geometry.get("hop", geometry["window"])
    signal = np.kron(
        np.ones((channels, channels)), linalg.toeplitz(0.1 * 0.9 ** np.arange(geometry["lags"]))
    )
    sensors, seconds = {}, {}
    for method in covsense.METHODS:
        start = time.perf_counter()
        model = signal if method in ("ec", "ftm") else None
        sensors[method] = covsense.Sensor(method=method, noise=1.0, signal=model, **geometry)
        seconds[method] = time.perf_counter() - start

    rng, alarms = np.random.default_rng(0), {method: np.zeros(len(RATES)) for method in sensors}
    for _ in range(windows // 10_000):
        x = noise(rng, channels, 10_000 * hop)
        for method, sensor in sensors.items():
            alarms[method] += np.less.outer(sensor.feed(x).p_value, RATES).sum(axis=0)
    return {m: (seconds[m], (alarms[m] / windows / RATES).tolist()) for m in sensors}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--windows", type=int, default=1_000_000)
    windows = parser.parse_args().windows
    for geometry in GEOMETRIES:
        print(geometry)
        for method, (seconds, ratios) in measure(geometry, windows).items():
            print(
                f"  {method:9}{seconds:5.2f} s ",
                *(f"{r:.2f} at {p:g} " for r, p in zip(ratios, RATES, strict=True)),
                flush=True,
            )


if __name__ == "__main__":
    main()
