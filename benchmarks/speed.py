# SPDX-License-Identifier: GPL-3.0-or-later
"""Each feature's rate beside its baseline's, as a Markdown table. Run it on a quiet machine."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import baselines
import numpy as np
from gnuradio import covsense
from gnuradio.covsense._native import native
from gnuradio.covsense.simulation import noise
from gnuradio.covsense.simulation.packets import packet_scene
from timing import flowgraph_rate, rate

Row = tuple[str, float, str, float]
RNG = np.random.default_rng(0)


def samples(channels: int, window: int) -> np.ndarray:
    return noise(RNG, channels, max(1, 2**20 // channels // window) * window)


def covariance() -> Iterator[Row]:
    for channels, lags, window, real in (
        (2, 1, 500, False),
        (5, 1, 3001, False),
        (8, 1, 2048, False),
        (64, 1, 4096, False),
        (6, 1, 2000, True),
        (1, 2, 64, False),
        (1, 13, 777, False),
        (1, 32, 100_000, False),
        (1, 32, 100_000, True),
        (3, 7, 5000, False),
        (1, 512, 65536, False),
        (1, 8, 10**7, False),
    ):
        x = samples(channels, window)
        x = x.real.copy() if real else x
        ours = rate(partial(covsense.sample_covariance, x, lags, window), x.shape[1])
        best = max(rate(job, x.shape[1]) for job in baselines.covariance(x, lags, window))
        yield (
            f"`sample_covariance`, {channels} x {lags} lags x {window}{', real' * real}",
            ours,
            "BLAS or FFT",
            best,
        )


def sensing() -> Iterator[Row]:
    for channels, lags, window, method in (
        (1, 16, 1024, "auto"),
        (1, 16, 300, "auto"),
        (1, 16, 50_000, "auto"),
        (4, 4, 1024, "auto"),
        (1, 16, 1024, "mme"),
    ):
        x, name = samples(channels, window), f"{method}, {channels} x {window}"
        textbook = partial(baselines.mme, lags=lags, window=window)
        ours = rate(partial(covsense.sense, x, window, method=method), x.shape[1])
        yield f"`sense`, {name}", ours, "NumPy MME", rate(partial(textbook, x), x.shape[1])
        if window == 1024:
            ours = flowgraph_rate(
                covsense.spectrum_sensor(channels, window=window, method=method), x
            )
            yield (
                f"Spectrum Sensor, {name}",
                ours,
                "the same as a block",
                flowgraph_rate(baselines.PythonBlock(textbook, channels, window), x),
            )


def channels() -> Iterator[Row]:
    for subbands in (10, 64, 1024):
        x = samples(1, 256 * subbands)
        theirs = rate(partial(baselines.spectrogram, x, 16 * subbands), x.size)
        yield (
            f"`sense_channels`, {subbands}",
            rate(partial(covsense.sense_channels, x, subbands), x.size),
            "SciPy's spectrogram",
            theirs,
        )
        if subbands == 64:
            yield (
                f"Channel Sensor, {subbands}",
                flowgraph_rate(covsense.channel_sensor(subbands), x),
                "SciPy's spectrogram",
                theirs,
            )


def counting() -> Iterator[Row]:
    for channels, window in ((4, 1024), (5, 8192), (8, 1024)):
        x = samples(channels, window)
        x += noise(RNG, channels, 2) @ noise(RNG, 2, x.shape[1])
        textbook = partial(baselines.mdl, window=window)
        ours = rate(partial(covsense.count_sources, x, window), x.shape[1])
        yield (
            f"`count_sources`, {channels} x {window}",
            ours,
            "NumPy MDL",
            rate(partial(textbook, x), x.shape[1]),
        )
        if channels == 4:
            ours = flowgraph_rate(covsense.source_counter(channels, window=window), x)
            yield (
                f"Source Counter, {channels} x {window}",
                ours,
                "the same as a block",
                flowgraph_rate(baselines.PythonBlock(textbook, channels, window), x),
            )


def activity() -> Iterator[Row]:
    x = packet_scene(RNG).samples[np.newaxis]
    known, theirs = (
        covsense.estimate_activity(x).signatures,
        rate(partial(baselines.spectrogram, x, 64), x.size),
    )
    yield (
        "`Signatures.decode`",
        rate(partial(known.decode, x), x.size),
        "SciPy's spectrogram",
        theirs,
    )
    yield (
        "`estimate_activity`, learning too",
        rate(partial(covsense.estimate_activity, x), x.size),
        "SciPy's spectrogram",
        theirs,
    )
    ours = flowgraph_rate(covsense.activity_estimator(signatures=known, relearn=None), x)
    yield "Activity Estimator, given signatures", ours, "SciPy's spectrogram", theirs


def command() -> Iterator[Row]:
    x = noise(RNG, 2**24)
    with tempfile.TemporaryDirectory() as folder, Path(folder, "a.cf32").open("wb") as file:
        for _ in range(16):
            x.tofile(file)
        file.flush()
        ours = rate(lambda: subprocess.check_output(["covsense", "sense", file.name]), 16 * len(x))
    yield (
        "`covsense sense`, 2 GB",
        ours,
        "`sense` on an array",
        rate(partial(covsense.sense, x), len(x)),
    )


GROUPS: dict[str, Callable[[], Iterator[Row]]] = {
    f.__name__: f for f in (covariance, sensing, channels, counting, activity, command)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--simd", choices=native.simd_targets(), default=native.simd_targets()[0])
    args = parser.parse_args()
    native.use_simd_target(args.simd)
    print("| Job | MS/s | Beside | MS/s | Ratio |\n|---|--:|---|--:|--:|")
    for group in args.only:
        for job, ours, baseline, theirs in GROUPS[group]():
            print(f"| {job} | {ours:.0f} | {baseline} | {theirs:.0f} | {ours / theirs:.2g} |")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
