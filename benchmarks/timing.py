# SPDX-License-Identifier: GPL-3.0-or-later
"""Timing of functions, flowgraphs and commands, in millions of samples a second per channel."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from gnuradio import blocks, gr


def rate(job: Callable[[], object], samples: int, seconds: float = 0.25) -> float:
    """The best of at least three runs."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < seconds:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return samples / min(times) / 1e6


def flowgraph_rate(block: Any, x: np.ndarray, seconds: float = 0.6) -> float:
    """Of a block with default buffers, fed x again and again."""
    graph = gr.top_block()
    for port, row in enumerate(np.atleast_2d(x)):
        graph.connect(blocks.vector_source_c(row.tolist(), True), (block, port))
    graph.connect((block, 0), blocks.null_sink(block.output_signature().sizeof_stream_item(0)))
    graph.start()
    time.sleep(0.15)
    start, before = time.perf_counter(), block.nitems_read(0)
    time.sleep(seconds)
    result = (block.nitems_read(0) - before) / (time.perf_counter() - start) / 1e6
    graph.stop()
    graph.wait()
    return result
