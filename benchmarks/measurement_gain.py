# SPDX-License-Identifier: GPL-3.0-or-later
"""Applying a complex gain, beside NumPy's product and GNU Radio's Multiply by Matrix.

Figures are millions of samples per antenna for each second of processor time. In a flowgraph that
is the time of the block's own thread, with the scheduler's share (Linux only).
Run it with OPENBLAS_NUM_THREADS=1.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import blocks, covsense, gr
from gnuradio.covsense.simulation import noise, scene

SHAPES = ((2, 1), (4, 1), (8, 1), (16, 1), (2, 2), (4, 4), (8, 8), (16, 16))


def array_rate(job: Callable[[], object], samples: int) -> float:
    repeats, best = max(1, 2**21 // samples), np.inf
    for _ in range(5):
        start = time.process_time()
        for _ in range(repeats):
            job()
        best = min(best, time.process_time() - start)
    return samples * repeats / best / 1e6


def block_rate(block: Any, y: np.ndarray, outputs: int) -> float:
    graph = gr.top_block()
    for port, row in enumerate(y):
        graph.connect(blocks.vector_source_c(row.tolist(), True), (block, port))
    for port in range(outputs):
        graph.connect((block, port), blocks.null_sink(gr.sizeof_gr_complex))
    graph.start()
    time.sleep(1)
    threads = Path("/proc/self/task").iterdir()
    own = next(each for each in threads if (each / "comm").read_text()[:8] == block.name()[:8])
    samples, nanoseconds = block.nitems_read(0), int((own / "schedstat").read_text().split()[0])
    graph.stop()
    graph.wait()
    return samples / nanoseconds * 1e3


def learning_rate(learns: bool) -> float:
    """By the clock, on four antennas, with or without the blocks that train it."""
    graph, sink = gr.top_block(), blocks.null_sink(gr.sizeof_gr_complex)
    block, covariance = covsense.lmmse_estimator(np.ones((1, 4))), covsense.covariance(4, 1)
    trainer = covsense.covariance_messages(4)
    for port, row in enumerate(scene("jammed")):
        source = blocks.vector_source_c(row, True)
        for target in (block, covariance)[: 1 + learns]:
            graph.connect(source, (target, port))
    graph.connect(block, sink)
    if learns:
        graph.connect(covariance, trainer)
        for name in ("interference", "mixed"):
            graph.msg_connect(trainer, name, block, name)
    graph.start()
    time.sleep(2)
    samples = sink.nitems_read(0)
    graph.stop()
    graph.wait()
    return samples / 2e6


def main() -> None:
    rng = np.random.default_rng(0)
    arrays = "2^14 samples: apply, NumPy | 2^20: apply, NumPy"
    print(f"in, out | {arrays} | block, Multiply by Matrix | only reading 2^20")
    for inputs, outputs in SHAPES:
        gain, pairs = noise(rng, outputs, inputs), []
        model = covsense.LmmseModel(gain)
        for samples in (2**14, 2**20):
            y, out = noise(rng, inputs, samples), noise(rng, outputs, samples)
            jobs = partial(model.apply, y, out), partial(np.matmul, gain, y, out)
            pairs.append([array_rate(job, samples) for job in jobs])
        floats = y.view(np.float32).ravel()
        reading = array_rate(partial(np.dot, floats, floats), samples)
        rivals = covsense.lmmse_estimator(model), blocks.multiply_matrix_cc(gain.tolist())
        pairs.append([block_rate(each, y[:, :8192], outputs) for each in rivals])
        cells = (f"{ours:.0f}, {theirs:.0f} ({ours / theirs:.1f}x)" for ours, theirs in pairs)
        print(f"{inputs}, {outputs}", *cells, f"{reading:.0f}", sep=" | ", flush=True)
    print(f"Learning: {learning_rate(True):.0f} MS/s, against {learning_rate(False):.0f}")


if __name__ == "__main__":
    main()
