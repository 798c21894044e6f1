# SPDX-License-Identifier: GPL-3.0-or-later
import tempfile
import time
from pathlib import Path

import numpy as np
import pmt
from gnuradio import blocks, covsense, gr, gr_unittest
from gnuradio.covsense.simulation import noise, scene
from support import Run, tag


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def vector(values):
    return pmt.init_c32vector(np.size(values), np.ravel(values).tolist())


class qa_lmmse_estimator(gr_unittest.TestCase):
    def setUp(self):
        self.rng = np.random.default_rng(1)

    def start(self, block, y, *others):
        """Feeds y again and again, at a modest rate."""
        graph = gr.top_block()
        for port, row in enumerate(y):
            throttle = blocks.throttle(8, 5e5)
            graph.connect(blocks.vector_source_c(row.tolist(), True), throttle)
            for each in (block, *others):
                graph.connect(throttle, (each, port))
        sink = blocks.vector_sink_c()
        graph.connect(block, sink)
        self.addCleanup(graph.wait)
        self.addCleanup(graph.stop)
        return graph, sink

    def test_it_equals_the_array_function_however_the_stream_is_cut(self):
        gain, y = noise(self.rng, 2, 3), noise(self.rng, 3, 5000)
        for model, samples, sinks in (
            (covsense.LmmseModel(gain, [1, 1j]), y, "cc"),
            (covsense.LmmseModel(gain.real, 2), y.real, "ff"),
        ):
            for chunk in (7, 9999):
                block = covsense.lmmse_estimator(model, real=model.real)
                block.set_max_noutput_items(chunk)
                run = Run(samples, block, sinks=sinks, tags=[tag(99, "mark", 7)])
                np.testing.assert_array_equal(run.outputs, model.apply(samples))
                self.assertEqual(
                    [(t.offset, t.key) for t in run.tags], [(0, "covsense_model"), (99, "mark")]
                )

    def test_it_loads_a_file_and_passes_samples_on_without_one(self):
        y = noise(self.rng, 2, 100)
        with tempfile.TemporaryDirectory() as folder:
            covsense.LmmseModel([0, 2]).save(path := Path(folder, "model.json"))
            loaded = covsense.lmmse_estimator(path)
        np.testing.assert_array_equal(Run(y, loaded, sinks="c").outputs[0], 2 * y[1])
        np.testing.assert_array_equal(
            Run(y, covsense.lmmse_estimator(channels=2), sinks="c").outputs[0], y[0]
        )

    def test_a_model_that_does_not_fit_is_refused(self):
        for settings in (
            {},
            {"model": [1, 2], "channels": 3},
            {"model": [1j], "real": True},
            {"channels": 2, "signals": 3},
        ):
            self.assertRaises(ValueError, covsense.lmmse_estimator, **settings)

    def test_each_sample_has_one_whole_model_and_each_change_a_tag(self):
        block = covsense.lmmse_estimator([1, 1000])
        graph, sink = self.start(block, np.ones((2, 64)))
        graph.start()
        for version in range(2, 60):
            block.set_model([version, 1000 * version])
            time.sleep(0.002)
        wait_until(lambda: [t for t in sink.tags() if pmt.to_python(t.value) == 59])
        graph.stop()
        graph.wait()
        x = np.array(sink.data())
        expected = np.zeros_like(x)
        for each in sink.tags():
            expected[each.offset :] = 1001 * pmt.to_python(each.value)
        np.testing.assert_array_equal(x, expected)

    def test_bad_messages_leave_the_model_and_the_flowgraph_alone(self):
        block = covsense.lmmse_estimator([1, 0])
        graph, sink = self.start(block, np.ones((2, 64)))
        graph.start()
        junk = [
            pmt.PMT_NIL,
            pmt.intern("x"),
            pmt.to_pmt({"a": 1}),
            vector([1, 2, 3]),
            vector([np.nan, 1]),
        ]
        junk += [
            vector([1, 5, 5, 1]),
            vector([np.inf] * 4),
            vector([0] * 4),
            pmt.cons(pmt.to_pmt({"snapshots": "x"}), vector(np.eye(2))),
        ]
        for port in ("interference", "mixed", "gain"):
            for message in junk:
                block._post(pmt.intern(port), message)
        block._post(pmt.intern("gain"), pmt.cons(pmt.PMT_NIL, vector([2, 1j])))
        wait_until(lambda: sink.data()[-1:] == [2 + 1j])
        self.assertEqual(pmt.to_python(sink.tags()[-1].value), 2)

    def test_the_last_of_a_flood_of_messages_is_not_lost(self):
        block = covsense.lmmse_estimator([0, 0])
        graph, sink = self.start(block, np.ones((2, 64)))
        graph.start()
        wait_until(sink.data)
        for gain in range(1, 501):
            block._post(pmt.intern("gain"), vector([gain, 0]))
        wait_until(lambda: sink.data()[-1] == 500)
        self.assertTrue((np.diff(np.real(sink.data())) >= 0).all())

    def test_it_learns_from_the_covariance_block_to_cancel_a_jammer(self):
        y = scene("jammed")[:, : 2**18]
        block, covariance = covsense.lmmse_estimator(channels=4), covsense.covariance(4, 1)
        messages = covsense.covariance_messages(4)
        graph, _ = self.start(block, y, covariance)
        graph.connect(covariance, messages)
        for port in ("interference", "mixed"):
            graph.msg_connect(messages, port, block, port)
        graph.start()
        wait_until(lambda: block.model)
        graph.stop()
        graph.wait()

        signal = np.exp(1j * np.pi * np.arange(4) * np.sin(np.radians(10)))
        alone = y[:, : 2**16 - 9].astype(complex)
        interference, w = alone @ alone.conj().T, block.model.gain[0]
        best = (signal.conj() @ np.linalg.solve(interference, signal)).real
        self.assertLess(
            10 * np.log10(best * (w @ interference @ w.conj()).real / abs(w @ signal) ** 2), 0.1
        )
        symbols = block.model.apply(y[:, 2**17 + 3 :: 4])[0]
        self.assertGreater(abs(np.mean((symbols / abs(symbols)) ** 4)), 0.8)  # four tight points


class qa_covariance_messages(gr_unittest.TestCase):
    def means(self, values, states=None, chunk=None, **settings):
        graph, block = gr.top_block(), covsense.covariance_messages(1, **settings)
        source = blocks.vector_source_c(values)
        if chunk:
            source.set_max_noutput_items(chunk)
        graph.connect(source, block)
        if states:
            graph.connect(blocks.vector_source_b(states), (block, 1))
        stores = [blocks.message_debug(), blocks.message_debug()]
        for port, store in zip(("interference", "mixed"), stores, strict=True):
            graph.msg_connect(block, port, store, "store")
        graph.run()
        return [
            [pmt.c32vector_ref(pmt.cdr(s.get_message(k)), 0) for k in range(s.num_messages())]
            for s in stores
        ]

    def test_the_start_is_interference_and_bad_matrices_are_skipped(self):
        self.assertEqual(self.means([1, np.nan, 3, 4, 6, 7, 9, 0], average=2), [[2], [5, 8]])

    def test_the_state_input_sorts_matrices_and_its_edges_are_left_out(self):
        states = [0] * 4 + [1] * 4 + [3] * 4 + [0] * 4
        for chunk in (1, 3, None):
            found = self.means(list(range(16)), states, chunk, average=2, state="input")
            self.assertEqual(found, [[0.5, 7.5], [5.5]])

    def test_column_major_matrices_are_put_in_order(self):
        order = tag(0, "covsense_geometry", {"column_major": True})
        run = Run(
            [1j, 0], covsense.covariance_messages(1, 1), sinks="", tags=[order], port="interference"
        )
        self.assertEqual(run.messages[0][1].tolist(), [-1j])

    def test_a_fixed_state_sends_to_one_port_or_none(self):
        for state, expected in (
            ("interference", [[1], []]),
            ("mixed", [[], [1]]),
            ("hold", [[], []]),
        ):
            self.assertEqual(self.means([1, 2], average=1, state=state), expected)
