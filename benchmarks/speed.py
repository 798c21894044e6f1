# SPDX-License-Identifier: GPL-3.0-or-later
"""Each feature's rate beside its baseline's and the machine's limit, as a Markdown table.

Run it on a quiet machine with OPENBLAS_NUM_THREADS=1, and for --simd AVX2 with
OPENBLAS_CORETYPE=Haswell too.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import baselines
import limits
import numpy as np
from baselines import PythonBlock
from gnuradio import blocks, covsense
from gnuradio.covsense._native import native
from gnuradio.covsense.simulation import air, emission, noise
from gnuradio.covsense.simulation.packets import packet_scene
from timing import Job, flowgraph_rate, rate, rates

RNG = np.random.default_rng(0)
HAND_TUNED_BUFFER = 2**18


class Row(NamedTuple):
    job: str
    baseline: str
    ours: float
    theirs: float
    limit: float


def samples(channels: int, window: int, total: int = 2**20) -> np.ndarray:
    return noise(RNG, channels, max(1, total // channels // window) * window)


def on_array(job: str, baseline: str, x: np.ndarray, ours: Job, *theirs: Job) -> Row:
    found = rates([ours, *theirs], x.shape[1])
    return Row(job, baseline, found[0], max(found[1:]), limits.reading(x))


def in_flowgraph(job: str, baseline: str, x: np.ndarray, ours: list[Any], *theirs: Any) -> Row:
    x = x[:, : 2**18]
    empty = flowgraph_rate(x, blocks.null_sink(8), buffer=2**16)
    return Row(job, baseline, flowgraph_rate(x, *ours), flowgraph_rate(x, *theirs), empty)


def covariance(lanes: int) -> Iterator[Row]:
    for channels, lags, window, real in (
        (2, 1, 500, False),
        (5, 1, 3001, False),
        (8, 1, 2048, False),
        (19, 1, 4000, False),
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
        x = samples(channels, window, 2**19)
        x = x.real.copy() if real else x
        name = f"`sample_covariance`, {channels} x {lags} x {window}{', real' * real}"
        ours = partial(covsense.sample_covariance, x, lags, window)
        row = on_array(name, "BLAS or FFT", x, ours, *baselines.covariance(x, lags, window))
        yield row._replace(limit=limits.covariance(x, lags, lanes) if lags < 100 else row.limit)
    product = PythonBlock(partial(baselines.matrices, lags=1, window=1000), 5, 1000, 25)
    ours_in_graph = [covsense.covariance(5, 1, 1000)]
    yield in_flowgraph(
        "Covariance, 5 x 1 x 1000", "NumPy", samples(5, 1000), ours_in_graph, product
    )


def sensing(_: int) -> Iterator[Row]:
    for channels, lags, window, settings in (
        (1, 16, 64, {}),
        (1, 16, 1024, {}),
        (1, 16, 50_000, {}),
        (4, 4, 1024, {}),
        (1, 16, 1024, {"method": "mme"}),
        (7, 1, 3000, {"method": "mme", "lags": 1, "noise": "white"}),
    ):
        x = samples(channels, window, channels * 2**20)
        name = f"{settings.get('method', 'auto')}, {channels} x {window}"
        textbook = partial(baselines.mme, lags=lags, window=window)
        ours = partial(covsense.sense, x, window, **settings)
        yield on_array(f"`sense`, {name}", "NumPy MME", x, ours, partial(textbook, x))
        if window == 1024:
            block = covsense.spectrum_sensor(channels, window=window, **settings)
            rival = PythonBlock(textbook, channels, window)
            yield in_flowgraph(f"Spectrum Sensor, {name}", "NumPy MME", x, [block], rival)

    x = samples(1, 1024)
    energy = partial(covsense.sense, x, method="energy", noise=1.0)
    yield on_array("`sense`, energy", "NumPy", x, energy, partial(baselines.energy, x, 1024))
    textbook = partial(baselines.mme, lags=16, window=1024)
    sent = air.busy_band(RNG, 2**18, 12)
    busy = air.on_air(RNG, 2**18, sent)[None]
    rival = PythonBlock(textbook, 1, 1024)
    block = covsense.spectrum_sensor()
    yield in_flowgraph("Spectrum Sensor, a busy band", "NumPy MME", busy, [block], rival)
    for name, chain in (
        (
            "Covariance and Detector, mme",
            [covsense.covariance(), covsense.detector(16, method="mme")],
        ),
        ("Burst Gate", [covsense.burst_gate()]),
    ):
        yield in_flowgraph(name, "NumPy MME", x, chain, PythonBlock(textbook, 1, 1024))
    row = in_flowgraph(
        "Spectrum Sensor", "Large buffers", x, [covsense.spectrum_sensor()], blocks.null_sink(8)
    )
    yield row._replace(
        theirs=flowgraph_rate(x, covsense.spectrum_sensor(), buffer=HAND_TUNED_BUFFER)
    )

    reporter = covsense.sensor_reporter("s", 1e6, clock="stream")
    yield in_flowgraph(
        "Sensor Reporter", "Spectrum Sensor", x, [reporter], covsense.spectrum_sensor()
    )

    x = samples(4, 1024, 2**22)
    box = partial(baselines.box_test, window=1024)
    changes = partial(covsense.detect_changes, x, lags=1)
    yield on_array("`detect_changes`, 4 x 1024", "NumPy", x, changes, partial(box, x))
    chain = [covsense.covariance(4, 1), covsense.change_detector(4)]
    yield in_flowgraph(
        "Covariance and Change Detector", "NumPy", x, chain, PythonBlock(box, 4, 1024)
    )


def channels(_: int) -> Iterator[Row]:
    for subbands in (10, 64, 1024):
        x = samples(1, 256 * subbands, 2**22)
        spectra = partial(baselines.spectra, bins=16 * subbands, window=256 * subbands)
        ours = partial(covsense.sense_channels, x, subbands)
        yield on_array(f"`sense_channels`, {subbands}", "SciPy FFTs", x, ours, partial(spectra, x))
        if subbands == 64:
            rival = PythonBlock(lambda x: baselines.spectra(x, 1024, 16384)[:, 0] > 1, 1, 16384)
            yield in_flowgraph(
                "Channel Sensor, 64", "SciPy FFTs", x, [covsense.channel_sensor()], rival
            )


def counting(_: int) -> Iterator[Row]:
    for channels, window in ((4, 1024), (5, 8192), (8, 200), (16, 2000)):
        x = samples(channels, window, 2**21)
        x += noise(RNG, channels, 2) @ noise(RNG, 2, x.shape[1])
        name, textbook = f"{channels} x {window}", partial(baselines.mdl, window=window)
        ours = partial(covsense.count_sources, x, window)
        yield on_array(f"`count_sources`, {name}", "NumPy MDL", x, ours, partial(textbook, x))
        if window == 200:
            ours = partial(ours, method="mdl", noise="white")
            yield on_array("The same, mdl", "NumPy MDL", x, ours, partial(textbook, x))
        if channels == 4:
            for name, chain in (
                ("Source Counter", [covsense.source_counter(4)]),
                (
                    "Covariance and Rank Estimator",
                    [covsense.covariance(4, 1), covsense.rank_estimator(4)],
                ),
            ):
                yield in_flowgraph(name, "NumPy MDL", x, chain, PythonBlock(textbook, 4, window))


def activity(_: int) -> Iterator[Row]:
    x = packet_scene(RNG).samples[np.newaxis]
    known = covsense.estimate_activity(x).signatures
    spectra = partial(baselines.spectra, bins=64, window=2048)
    yield on_array(
        "`Signatures.decode`", "SciPy FFTs", x, partial(known.decode, x), partial(spectra, x)
    )
    spectrogram = partial(baselines.spectrogram, x, 64)
    for name, job in (
        ("`Signatures.decode`", partial(known.decode, x)),
        (f"`estimate_activity`, {x.size} samples", partial(covsense.estimate_activity, x)),
    ):
        yield on_array(name, "SciPy's spectrogram", x, job, spectrogram)
    ours = partial(covsense.trispectrum_slice, x, 32)
    yield on_array("`trispectrum_slice`", "NumPy", x, ours, partial(baselines.trispectrum, x, 32))
    for name, block in (
        (
            "Activity Estimator, given signatures",
            covsense.activity_estimator(signatures=known, relearn=None),
        ),
        ("Activity Estimator, learning", covsense.activity_estimator()),
    ):
        rival = PythonBlock(lambda x: spectra(x)[:, 0] > 1, 1, 2048)
        yield in_flowgraph(name, "SciPy FFTs", x, [block], rival)


def changing_levels(_: int) -> Iterator[Row]:
    scene = packet_scene(RNG)
    x, size = scene.samples[np.newaxis], len(scene.samples)
    fades = np.array([0.7 * emission(RNG, size, 0, 1e-5) - 0.3 for _ in scene.waves])
    for name, changed in (
        ("fading", x + (fades * scene.on * scene.waves).sum(axis=0)),
        ("drifting gain", x * 10 ** (0.1 * np.sin(np.arange(size) / 1e5))),
    ):
        jobs = (partial(covsense.estimate_activity, y.astype(np.complex64)) for y in (changed, x))
        yield on_array(f"`estimate_activity`, {name}", "Steady levels", x, *jobs)


def command(_: int) -> Iterator[Row]:
    for subcommand, options, channels, function in (
        ("sense", ["--subbands", "64"], 1, covsense.sense_channels),
        ("count", [], 4, lambda x: (covsense.count_sources(x), covsense.sense(x))),
    ):
        x, repeats = samples(channels, 2**14, 2**24), 32
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{channel}.cf32") for channel in range(channels)]
            for path, row in zip(paths, x, strict=True):
                with path.open("wb") as file:
                    for _ in range(repeats):
                        row.tofile(file)
            run = partial(subprocess.check_output, ["covsense", subcommand, *paths, *options])
            ours = rate(run, repeats * x.shape[1])
        name = f"`covsense {' '.join([subcommand, *options])}`, 4 GB"
        yield Row(
            name, "Its function", ours, rate(partial(function, x), x.shape[1]), limits.reading(x)
        )


GROUPS: dict[str, Callable[[int], Iterator[Row]]] = {
    f.__name__: f
    for f in (covariance, sensing, channels, counting, activity, changing_levels, command)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--simd", choices=native.simd_targets(), default=native.simd_targets()[0])
    args = parser.parse_args()
    native.use_simd_target(args.simd)
    lanes = 16 if args.simd.startswith("AVX3") else 8 if args.simd == "AVX2" else 4
    print(f"{args.simd}: {limits.multiply_adds(lanes) / 1e3:.0f} G multiply-adds a second\n")
    print("| Job | MS/s | Beside | Ratio | Of the limit |\n|---|--:|---|--:|--:|")
    for group in args.only:
        for job, baseline, ours, theirs, limit in GROUPS[group](lanes):
            print(f"| {job} | {ours:.0f} | {baseline} | {ours / theirs:.1f} | {ours / limit:.0%} |")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
