# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
from gnuradio import covsense, gr_unittest
from gnuradio.covsense.simulation import emission, noise, scene
from support import Run, assert_rate, tag

X = scene("bursts")


class qa_detector(gr_unittest.TestCase):
    def test_it_takes_its_geometry_from_the_tag(self):
        settings = {"method": "mme", "noise": "white"}
        run = Run(
            X, covsense.covariance(1, 8, 2000), covsense.detector(8, **settings), sinks="bbff"
        )
        expected = covsense.sense(X, window=2000, lags=8, **settings)
        np.testing.assert_array_equal(run.outputs[2], expected.statistic)
        np.testing.assert_array_equal(run.outputs[3], expected.threshold)

    def test_a_weak_burst_is_not_learned_as_noise(self):
        for method in ("auto", "mme"):
            chain = covsense.covariance(remove_dc=True), covsense.detector(16, method=method)
            self.assertGreater(np.mean(Run(X, *chain).outputs[0][201:239]), 0.9)

    def test_column_major_matrices_do_not_mirror_the_band(self):
        rows, columns = (
            Run(X, covsense.covariance(column_major=order), covsense.detector(16), port="events")
            for order in (False, True)
        )
        self.assertGreater(rows.events[0]["frequency"], 0.1)
        self.assertEqual(columns.events, rows.events)

    def test_its_defaults_suit_a_receiver_with_a_large_offset(self):
        tags = [tag(0, "rx_rate", 1e5), tag(0, "rx_time", 50.0), tag(150_000, "rx_freq", 1e8)]
        chain = covsense.covariance(1, 32), covsense.detector(32, settle=0.05)
        events = Run(X + 1, *chain, tags=tags, port="events").events
        self.assertEqual([each.get("tuning") for each in events], [None, 1e8, 1e8])
        self.assertAlmostEqual(events[0]["time"], 50.6144)

    def test_a_large_offset_hides_no_standing_signal_beside_it(self):
        rng, size = np.random.default_rng(0), 2**18
        for centre, width, snr_db in (-0.05, 0.02, 3), (0.08, 0.1, 0), (0, 0.05, 6):
            for offset in 0, 1, 5j:
                x = noise(rng, size) + offset
                x[: size // 2] += emission(rng, size // 2, centre, width, snr_db)
                on = Run(x, covsense.covariance(1, 32), covsense.detector(32)).outputs[0]
                self.assertGreater(on[:128].mean(), 0.97, (centre, offset))
                self.assertLess(on[130:].mean(), 0.05, (centre, offset))

    def test_a_carrier_that_comes_on_at_0_hz_is_not_taken_for_the_offset(self):
        x = noise(np.random.default_rng(0), 2**18) + 0.5
        x[2**16 :] += 1
        on = Run(x, covsense.covariance(1, 32), covsense.detector(32)).outputs[0]
        self.assertLess(on[:64].mean(), 0.05)
        self.assertTrue(on[64:].all())

    def test_stuck_samples_are_not_valid_and_hide_nothing_later(self):
        x = X + 1
        x[20 * 1024 : 30 * 1024] = 1
        on, valid = Run(x, covsense.covariance(), covsense.detector(16), sinks="bb").outputs
        self.assertFalse(valid[20:30].any())
        self.assertTrue(valid[30:].all())
        self.assertGreater(on[201:239].mean(), 0.9)

    def test_a_large_offset_raises_no_alarms(self):
        x = noise(np.random.default_rng(0), 2**18) + 10
        for method in "auto", "mme":
            on = Run(x, covsense.covariance(), covsense.detector(16, method=method)).outputs[0]
            self.assertLess(on.mean(), 0.05, method)

    def test_untagged_matrices_give_the_rate_asked(self):
        for channels, lags in ((4, 1), (1, 8)):
            x = noise(np.random.default_rng(1), channels, 10_000 * 100)
            matrices, size = covsense.sample_covariance(x, lags, 100), channels * lags
            block = covsense.detector(size, window=100, lags=lags, pfa=0.05, noise="white")
            assert_rate(Run(matrices.ravel(), block, vlen_in=size**2).outputs[0], 0.05)

    def test_a_contradiction_or_no_geometry_makes_the_output_invalid(self):
        stated = covsense.detector(8, window=500, lags=8)
        self.assertFalse(Run(X, covsense.covariance(1, 8), stated, sinks="bb").outputs[1].any())
        untagged = Run(
            np.tile(np.eye(2, dtype=complex).ravel(), 9),
            covsense.detector(2),
            sinks="bb",
            vlen_in=4,
        )
        self.assertEqual(untagged.outputs[1].tolist(), [0] * 9)

    def test_bad_settings_are_refused_before_it_runs(self):
        for settings in ({"method": "mmee"}, {"pfa": 3}, {"lags": 2}, {"window": 99, "lags": 3}):
            with self.assertRaises(ValueError):
                covsense.detector(8, **settings)
