# SPDX-License-Identifier: GPL-3.0-or-later
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pmt
from gnuradio import blocks, covsense, gr, gr_unittest
from gnuradio.covsense.simulation import scene

X = scene("bursts")
ON_A_FULL_DISK = """
from gnuradio import blocks, covsense, gr
graph, sensor, sink = gr.top_block(), covsense.spectrum_sensor(), blocks.vector_sink_b()
graph.connect(covsense.scene_source(repeat=False), sensor, sink)
graph.msg_connect(sensor, "events", covsense.event_log("/dev/full"), "events")
graph.run()
print("windows:", len(sink.data()))
"""


class qa_event_log(gr_unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "events.jsonl")

    def lines(self):
        return [json.loads(line) for line in self.path.read_text().splitlines()]

    def sense(self, x, **settings):
        graph, sensor = gr.top_block(), covsense.spectrum_sensor()
        graph.connect(blocks.vector_source_c(x), sensor, blocks.null_sink(1))
        graph.msg_connect(sensor, "events", covsense.event_log(self.path, **settings), "events")
        graph.run()

    def test_each_run_adds_every_event_down_to_the_one_that_the_end_cuts(self):
        x = X[:230_000]
        for _ in range(5):
            self.sense(x, label="roof")
        expected = [(event.start, event.stop, "roof") for event in covsense.sense(x).events]
        self.assertEqual(len(expected), 2)
        self.assertEqual([(e["start"], e["stop"], e["label"]) for e in self.lines()], expected * 5)

    def test_starts_are_logged_if_asked(self):
        self.sense(X, starts=True)
        self.assertEqual([each["event"] for each in self.lines()], ["start", "stop"] * 3)

    def test_an_event_is_written_at_once_and_other_messages_are_passed_over(self):
        graph, log = gr.top_block(), covsense.event_log(self.path)
        graph.msg_connect(blocks.message_strobe(pmt.PMT_T, 50), "strobe", log, "events")
        graph.start()
        for message in ("text", 3, {"id": 1, "merged_into": 0}, {"id": 0, "event": "stop"}):
            log.to_basic_block()._post(pmt.intern("events"), pmt.to_pmt(message))
        deadline = time.monotonic() + 30
        while not self.lines() and time.monotonic() < deadline:
            time.sleep(0.01)
        written = self.lines()
        graph.stop()
        graph.wait()
        self.assertEqual([each["id"] for each in written], [0])

    def test_messages_still_queued_at_the_stop_are_written(self):
        log = covsense.event_log(self.path)
        log.to_basic_block()._post(pmt.intern("events"), pmt.to_pmt({"id": 5}))
        log.stop()
        self.assertEqual([each["id"] for each in self.lines()], [5])

    def test_a_full_disk_is_logged_once_and_the_flowgraph_goes_on(self):
        done = subprocess.run(
            [sys.executable, "-c", ON_A_FULL_DISK], capture_output=True, text=True, timeout=120
        )
        printed = done.stdout + done.stderr
        self.assertEqual(printed.count("No space left"), 1, printed)
        self.assertIn("3 events are missing", printed)
        self.assertIn("windows: 512", printed)


if __name__ == "__main__":
    gr_unittest.run(qa_event_log)
