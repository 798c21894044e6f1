# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
from gnuradio import covsense, gr_unittest
from gnuradio.covsense.simulation import scene
from support import Run, tag

X = scene("wideband")


class qa_channel_sensor(gr_unittest.TestCase):
    def test_it_agrees_with_the_array_function(self):
        expected = covsense.sense_channels(X, 20)
        run = Run(
            X, covsense.channel_sensor(20), sinks="bbf", vlen=[20, 1, 20], chunk=777, port="events"
        )
        for output, field in zip(run.outputs, ("detected", "valid", "snr_db"), strict=True):
            np.testing.assert_array_equal(output, getattr(expected, field).ravel())
        self.assertCountEqual(
            [(each["start"], each["frequency"]) for each in run.events],
            [(each.start, each.frequency) for each in expected.events],
        )
        starts, stops = (
            [m["id"] for m in run.messages if m["event"] == k] for k in ("start", "stop")
        )
        self.assertCountEqual(starts, stops)

    def test_a_retune_ends_events_and_moves_the_next(self):
        tags = [tag(0, "rx_rate", 1e6), tag(0, "rx_freq", 1e8), tag(300_000, "rx_freq", 2e8)]
        events = Run(X, covsense.channel_sensor(), vlen=64, tags=tags, port="events").events
        for each in events:
            self.assertAlmostEqual(
                each["frequency"], 1e8 if each["stop"] <= 300_000 else 2e8, delta=5e5
            )
        self.assertEqual({each["tuning"] for each in events}, {1e8, 2e8})
