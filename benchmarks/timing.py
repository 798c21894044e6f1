# SPDX-License-Identifier: GPL-3.0-or-later
"""Timing of functions and flowgraphs, in millions of samples a second per channel."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gnuradio import blocks, gr

Job = Callable[[], object]


def rates(jobs: Sequence[Job], samples: int, seconds: float = 0.5) -> list[float]:
    """Each job's best. They take turns, so that a change of load meets them alike."""
    best, turns = np.full(len(jobs), np.inf), 3
    for _ in range(turns):
        for index, job in enumerate(jobs):
            now = time.perf_counter()
            deadline = now + seconds / turns / len(jobs)
            while now < deadline:
                job()
                start, now = now, time.perf_counter()
                best[index] = min(best[index], now - start)
    return (samples / best / 1e6).tolist()


def rate(job: Job, samples: int, seconds: float = 0.25) -> float:
    return rates([job], samples, seconds)[0]


def repeating(x: np.ndarray, chain: Sequence[Any], buffer: int = 0) -> Any:
    """A flowgraph that feeds x to a chain of blocks again and again. `buffer` is in samples."""
    graph = gr.top_block()
    for port, row in enumerate(np.atleast_2d(x)):
        source = blocks.vector_source_c(row.tolist(), True)
        if buffer:
            source.set_min_output_buffer(0, buffer)
        graph.connect(source, (chain[0], port))
    outputs = chain[-1].output_signature()
    end = [blocks.null_sink(outputs.sizeof_stream_item(0))] if outputs.min_streams() else []
    if len(chain) + len(end) > 1:
        graph.connect(*chain, *end)
    return graph


def flowgraph_rate(x: np.ndarray, *chain: Any, buffer: int = 0) -> float:
    """The best of three spells."""
    graph, best = repeating(x, chain, buffer), 0.0
    graph.start()
    while not chain[-1].nitems_read(0):  # thresholds are made first
        time.sleep(0.05)
    for _ in range(3):
        start, before = time.perf_counter(), chain[0].nitems_read(0)
        time.sleep(0.3)
        best = max(best, (chain[0].nitems_read(0) - before) / (time.perf_counter() - start) / 1e6)
    graph.stop()
    graph.wait()
    return best
