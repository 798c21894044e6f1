# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
from gnuradio import covsense, gr_unittest
from gnuradio.covsense.simulation import scene
from support import Run

X = scene("array")


class qa_source_counter(gr_unittest.TestCase):
    def test_it_agrees_with_the_array_function_on_every_output(self):
        expected = covsense.count_sources(X, subspaces=True)
        run = Run(
            X,
            covsense.source_counter(4),
            sinks="ibffcc",
            vlen=[1, 1, 1, 4, 16, 16],
            chunk=999,
            port="count",
        )
        for output, field in zip(run.outputs, list(vars(expected).values())[:6], strict=True):
            np.testing.assert_array_equal(output.ravel(), field.ravel())
        self.assertEqual([each["sources"] for each in run.messages], [0, 1, 2, 3, 1])
        self.assertEqual(
            [each["sample"] for each in run.messages], [c.sample for c in expected.changes]
        )

    def test_its_setters_check_and_apply(self):
        block = covsense.source_counter(4)
        with self.assertRaises(ValueError):
            block.set_alpha(5)
        block.set_dynamic_range_db(0.001)
        self.assertEqual(Run(X, block, sinks="i").outputs[0].max(), 1)


class qa_rank_estimator(gr_unittest.TestCase):
    def test_it_follows_the_covariance_blocks_geometry(self):
        shape = {"window": 2048, "remove_dc": True, "forward_backward": True, "smoothing": 2}
        chain = covsense.covariance(4, 1, **shape), covsense.rank_estimator(3, method="kn")
        expected = covsense.count_sources(X, method="kn", noise_bandwidth=1, **shape)
        np.testing.assert_array_equal(Run(X, *chain, sinks="i").outputs[0], expected.count)

    def test_it_takes_untagged_matrices_and_marks_unknown_ones(self):
        matrices = covsense.sample_covariance(X, 1, remove_dc=True).ravel()
        run = Run(
            matrices, covsense.rank_estimator(4, window=1024), sinks="i", vlen_in=16, port="count"
        )
        self.assertEqual([each["sources"] for each in run.messages], [0, 1, 2, 3, 1])
        run = Run(matrices, covsense.rank_estimator(4), sinks="ibff", vlen=[1, 1, 1, 4], vlen_in=16)
        self.assertFalse(any(output.any() for output in run.outputs))
