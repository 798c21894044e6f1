# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
from gnuradio import covsense, gr_unittest
from gnuradio.covsense.simulation import noise
from support import Run, covariance_by_definition, tag


class qa_covariance(gr_unittest.TestCase):
    def setUp(self):
        self.rng = np.random.default_rng(1)

    def test_it_matches_the_definition_at_odd_sizes_and_long_windows(self):
        for channels, lags, window in ((1, 7, 50), (3, 5, 1001), (2, 1, 300_000), (1, 512, 700)):
            x = noise(self.rng, channels, 2 * window + 3)
            block = covsense.covariance(channels, lags, window)
            run = Run(x, block, sinks="c", vlen=(channels * lags) ** 2, chunk=997)
            expected = [covariance_by_definition(x[:, k : k + window], lags) for k in (0, window)]
            np.testing.assert_allclose(run.outputs[0], np.ravel(expected), atol=1e-5)

    def test_real_input_and_column_major_output(self):
        x = noise(self.rng, 2, 100)
        for samples in (x, x.real):
            block = covsense.covariance(2, 2, 100, column_major=True, real=samples is not x)
            expected = covariance_by_definition(samples, 2).ravel(order="F")
            np.testing.assert_allclose(
                Run(samples, block, sinks="c", vlen=16).outputs[0], expected, atol=1e-5
            )

    def test_a_tag_lands_on_its_own_window_with_its_sample(self):
        block = covsense.covariance(1, 2, 100)
        run = Run(noise(self.rng, 500), block, sinks="c", vlen=4, tags=[tag(299, "mark", 7)])
        tags = {each.key: (each.offset, each.value) for each in run.tags}
        self.assertEqual(tags["mark"], (2, 7))
        self.assertEqual(tags["covsense_origin"], (2, ("mark", 7, 299)))
        self.assertEqual(tags["covsense_geometry"][1]["window"], 100)
