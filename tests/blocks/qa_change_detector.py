# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
from gnuradio import covsense, gr_unittest
from gnuradio.covsense.simulation import noise
from support import Run, assert_rate, covariance_by_definition


class qa_change_detector(gr_unittest.TestCase):
    def setUp(self):
        self.rng = np.random.default_rng(1)

    def test_it_tells_appearing_moving_and_leaving_from_a_gain_step(self):
        x = noise(self.rng, 4, 100_000)
        for start, stop, sine in ((20_500, 40_200, 0.1), (40_200, 60_700, 0.6)):
            x[:, start:stop] += np.outer(
                np.exp(1j * np.pi * sine * np.arange(4)), noise(self.rng, stop - start)
            )
        x[:, 80_000:] *= 3
        chain = covsense.covariance(4, 1, 1000, remove_dc=True), covsense.change_detector(4)
        run = Run(x, *chain, port="changes")
        self.assertEqual([each["kind"] for each in run.messages], ["appeared", "moved", "left"])
        np.testing.assert_allclose(
            [each["sample"] for each in run.messages], [20_500, 40_200, 60_700], atol=1000
        )
        found = covsense.detect_changes(x, lags=1, window=1000)
        np.testing.assert_array_equal(run.outputs[0], found.changed)
        self.assertEqual(run.messages, [each._asdict() for each in found.changes])

    def test_its_statistic_is_boxs_m(self):
        x = noise(self.rng, 3, 300)
        first, last = (covariance_by_definition(x[:, k : k + 100], 1) for k in (0, 200))
        logs = np.linalg.slogdet([(first + last) / 2, first, last])[1]
        found = covsense.detect_changes(x, remove_dc=False, lags=1, window=100, ignore_gain=False)
        self.assertEqual(found.valid.tolist(), [False, False, True])
        self.assertAlmostEqual(found.statistic[2], 100 * logs @ [2, -1, -1], 2)

    def test_a_steady_stream_gives_the_rate_asked(self):
        coupled = noise(self.rng, 3, 3) @ noise(self.rng, 3, 2_000_000)
        for x, lags in ((coupled, 1), (noise(self.rng, 2_000_000), 6)):
            found = covsense.detect_changes(x, lags=lags, window=100, pfa=0.02)
            assert_rate(found.changed, 0.02)
            self.assertEqual(found.changes, [])
