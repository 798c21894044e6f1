# SPDX-License-Identifier: GPL-3.0-or-later
"""MUSIC with no number of sources typed in: Source Counter gives it the count and the subspace."""

import numpy as np
from gnuradio import blocks, covsense, gr
from scipy.signal import find_peaks

ANTENNAS, WINDOW = 4, 8192
ANGLES = np.linspace(-90, 90, 721)
STEERING = np.exp(1j * np.pi * np.outer(np.arange(ANTENNAS), np.sin(np.radians(ANGLES))))


class Music(gr.sync_block):
    """Prints the bearings, on a half-wavelength line array, whenever their number changes."""

    def __init__(self) -> None:
        super().__init__("music", [np.int32, (np.complex64, ANTENNAS**2)], None)
        self.shown = 0

    def work(self, inputs: list[np.ndarray], _: list[np.ndarray]) -> int:
        for count, noise in zip(*inputs, strict=True):
            if count != self.shown:
                leak = np.linalg.norm(noise.reshape(ANTENNAS, ANTENNAS) @ STEERING, axis=0)
                nulls = find_peaks(-leak)[0]
                bearings = ANGLES[nulls[np.argsort(leak[nulls])[:count]]]
                print(f"{count} sources, at", *np.sort(bearings).round().astype(int) + 0, "degrees")
                self.shown = count
        return len(inputs[0])


graph, music = gr.top_block(), Music()
radio = covsense.scene_source("array", repeat=False)
counter = covsense.source_counter(ANTENNAS, window=WINDOW, alpha=1e-4)
for antenna in range(ANTENNAS):
    graph.connect((radio, antenna), (counter, antenna))
for port in range(1, 5):
    size = counter.output_signature().sizeof_stream_item(port)
    graph.connect((counter, port), blocks.null_sink(size))
graph.connect((counter, 0), (music, 0))
graph.connect((counter, 5), (music, 1))
graph.run()
