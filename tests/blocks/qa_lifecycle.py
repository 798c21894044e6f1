# SPDX-License-Identifier: GPL-3.0-or-later
"""Every streaming block through restarts, locks, other threads and Ctrl-C."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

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


def sink_for(block):
    return blocks.vector_sink_b(block.output_signature().sizeof_stream_item(0))


def wait_for_more(sink):
    sink.reset()
    while not sink.data():
        time.sleep(0.005)


class Bench:
    """A chain between a throttled source and a sink that keeps the bytes."""

    def __init__(self, chain, repeat):
        self.graph, self.chain = gr.top_block(), chain
        self.source = blocks.vector_source_c(X, repeat)
        self.sink = sink_for(chain[-1])
        self.graph.connect(self.source, blocks.throttle(8, 2e6), *chain, self.sink)


class qa_lifecycle(gr_unittest.TestCase):
    def test_a_sink_swapped_under_lock_gets_results(self):
        for name, make in CHAINS.items():
            bench = Bench(make(), True)
            bench.graph.start()
            for _ in range(3):
                wait_for_more(bench.sink)
                bench.graph.lock()
                bench.graph.disconnect(bench.chain[-1], bench.sink)
                bench.sink = sink_for(bench.chain[-1])
                bench.graph.connect(bench.chain[-1], bench.sink)
                bench.graph.unlock()
            deadline = time.monotonic() + 30
            while not any(bench.sink.data()) and time.monotonic() < deadline:
                time.sleep(0.01)
            bench.graph.stop()
            bench.graph.wait()
            self.assertTrue(any(bench.sink.data()), name)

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
