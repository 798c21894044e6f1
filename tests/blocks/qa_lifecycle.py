# SPDX-License-Identifier: GPL-3.0-or-later
"""Every streaming block through restarts, locks, other threads and Ctrl-C."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pmt
from gnuradio import blocks, covsense, gr, gr_unittest
from gnuradio.covsense.simulation import scene

X = scene("bursts")[: 2**18]
CHAINS = {
    "spectrum_sensor": lambda: [covsense.spectrum_sensor()],
    "channel_sensor": lambda: [covsense.channel_sensor(16)],
    "detector": lambda: [covsense.covariance(), covsense.detector(16)],
    "change_detector": lambda: [covsense.covariance(lags=4), covsense.change_detector(4)],
    "source_counter": lambda: [covsense.source_counter(1, lags=4)],
    "rank_estimator": lambda: [covsense.covariance(lags=4), covsense.rank_estimator(4)],
    "activity_estimator": lambda: [covsense.activity_estimator(slot=256, delay=64)],
    "burst_gate": lambda: [covsense.burst_gate()],
    "lmmse_estimator": lambda: [covsense.lmmse_estimator(covsense.LmmseModel([[2j]]))],
}


def wait_for_more(block):
    before = block.nitems_read(0)
    while block.nitems_read(0) <= before:
        time.sleep(0.005)


class Bench:
    """A chain between a throttled source and a sink that keeps the bytes."""

    def __init__(self, chain, repeat):
        self.graph, self.chain = gr.top_block(), chain
        self.source = blocks.vector_source_c(X, repeat)
        self.sink = blocks.vector_sink_b(chain[-1].output_signature().sizeof_stream_item(0))
        self.graph.connect(self.source, blocks.throttle(8, 2e6), *chain, self.sink)


class qa_lifecycle(gr_unittest.TestCase):
    def test_locking_changes_no_output(self):
        for name, make in CHAINS.items():
            plain, locked = Bench(make(), False), Bench(make(), False)
            plain.graph.run()
            locked.graph.start()
            while locked.chain[0].nitems_read(0) < len(X) // 2:
                time.sleep(0.005)
                locked.graph.lock()
                locked.graph.unlock()
            locked.graph.wait()
            np.testing.assert_array_equal(locked.sink.data(), plain.sink.data(), name)

    def test_a_flowgraph_that_ended_runs_again(self):
        for name, make in CHAINS.items():
            bench = Bench(make(), False)
            bench.graph.run()
            first = len(bench.sink.data())
            bench.source.rewind()
            bench.graph.run()
            self.assertEqual(len(bench.sink.data()), 2 * first, name)

    def test_stops_setters_and_messages_from_other_threads_leave_it_running(self):
        for name, make in CHAINS.items():
            bench = Bench(make(), True)
            block = bench.chain[-1]

            def meddle(turn, block=block):
                for setter in ("set_pfa", "set_alpha", "set_center_frequency"):
                    getattr(block, setter, float)(0.001 * (1 + turn % 3))
                for port in pmt.to_python(block.message_ports_in()):
                    if port != "system":
                        block._post(pmt.intern(port), pmt.from_long(turn))
                time.sleep(0.001)

            for _ in range(2):
                bench.graph.start()
                with ThreadPoolExecutor(3) as pool:
                    list(pool.map(meddle, range(30)))
                wait_for_more(bench.sink)
                bench.graph.stop()
                bench.graph.wait()
            self.assertGreater(len(bench.sink.data()), 0, name)

    def test_ctrl_c_ends_a_program_cleanly(self):
        with subprocess.Popen(
            [sys.executable, __file__], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as program:
            while (line := program.stdout.readline()) not in ("running\n", ""):
                pass
            program.send_signal(signal.SIGINT)
            errors = program.communicate(timeout=60)[1]
        self.assertEqual((line, program.returncode, errors), ("running\n", 0, ""))


def run_all_until_interrupted():
    """As the programs that Companion writes do."""
    benches = [Bench(make(), True) for make in CHAINS.values()]

    def interrupt(*_):
        for bench in benches:
            bench.graph.stop()
            bench.graph.wait()
        sys.exit(0)

    signal.signal(signal.SIGINT, interrupt)
    for bench in benches:
        bench.graph.start()
        wait_for_more(bench.sink)
    print("running", flush=True)
    benches[0].graph.wait()


if __name__ == "__main__":
    run_all_until_interrupted()
