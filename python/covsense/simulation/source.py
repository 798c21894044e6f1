# SPDX-License-Identifier: GPL-3.0-or-later
"""A scene as a source block."""

from __future__ import annotations

import numpy as np
from gnuradio import gr

from . import scenes


class scene_source(gr.hier_block2):
    """Plays one of `simulation.SCENES`, with an output for each antenna."""

    def __init__(self, scene: str = "bursts", repeat: bool = True, seed: int = 0) -> None:
        from gnuradio import blocks  # slow to import, and the command needs none of it

        rows = np.atleast_2d(scenes.scene(scene, seed))
        outputs = gr.io_signature(len(rows), len(rows), gr.sizeof_gr_complex)
        super().__init__("scene_source", gr.io_signature(0, 0, 0), outputs)
        for port, row in enumerate(rows):
            self.connect(blocks.vector_source_c(row.tolist(), repeat), (self, port))
