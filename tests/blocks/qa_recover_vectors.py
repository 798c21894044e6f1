# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
from gnuradio import blocks, covsense, gr, gr_unittest
from support import Run


class qa_recover_vectors(gr_unittest.TestCase):
    def test_the_blocks_equal_the_array_functions_and_survive_bad_samples(self):
        for real, rows in ((False, 3), (True, 1)):
            signal, clutter = (covsense.Mixture.random(7, 3, 2, real, seed) for seed in (1, 2))
            a = covsense.design_measurements(signal, clutter, rows=rows, energy=100)
            x = signal.draw(200, seed=3)
            x[2, 50] = np.nan
            for method in covsense.RECOVERY_METHODS:
                measure = covsense.measure_vectors(a, real)
                recover = covsense.recover_vectors(a, signal, clutter, method, real)
                run = Run(
                    x.T.ravel(), measure, recover, sinks="cf"[real], vlen=7, vlen_in=7, chunk=33
                )
                expected = covsense.recover(a @ x, a, signal, clutter, method)
                np.testing.assert_allclose(run.outputs[0], expected.T.ravel(), atol=1e-4)

    def test_multiply_by_matrix_measures_a_stream_per_antenna(self):
        signal = covsense.Mixture.random(4, 2, 1, seed=1)
        a, x = covsense.design_measurements(signal, rows=2, energy=100), signal.draw(99, seed=2)
        graph, sink = gr.top_block(), blocks.vector_sink_c(4)
        measure, gather = blocks.multiply_matrix_cc(a.tolist()), blocks.streams_to_vector(8, 2)
        for port, row in enumerate(x):
            graph.connect(blocks.vector_source_c(row.tolist()), (measure, port))
        for port in range(2):
            graph.connect((measure, port), (gather, port))
        graph.connect(gather, covsense.recover_vectors(a, signal), sink)
        graph.run()
        np.testing.assert_allclose(
            sink.data(), covsense.recover(a @ x, a, signal).T.ravel(), atol=1e-5
        )
