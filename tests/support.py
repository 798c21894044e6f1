# SPDX-License-Identifier: GPL-3.0-or-later
"""Running blocks, and reference results written from the definitions."""

import numpy as np
import pmt
from gnuradio import blocks, gr
from hypothesis import settings
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def covariance_by_definition(x, lags):
    rows = np.atleast_2d(x).astype(complex)
    v = sliding_window_view(rows, lags, axis=1).transpose(0, 2, 1).reshape(len(rows) * lags, -1)
    return v @ v.conj().T / v.shape[1]


def assert_rate(alarms, pfa, slack=1.15):
    """The share of alarms is within `slack` of pfa, allowing for sampling error."""
    low, high = stats.binom.ppf([1e-4, 1 - 1e-4], np.size(alarms), [pfa / slack, pfa * slack])
    assert low <= np.sum(alarms) <= high, f"{np.mean(alarms):.3g} for {pfa}"


def gated(wave, on, window=1024):
    return wave * np.repeat(on, window)


def tag(offset, key, value):
    if key == "rx_time" and isinstance(value, float):
        value = pmt.make_tuple(pmt.from_uint64(int(value)), pmt.from_double(value % 1))
    value = value if isinstance(value, pmt.pmt_base) else pmt.to_pmt(value)
    return gr.python_to_tag({"offset": offset, "key": pmt.intern(key), "value": value})


class Run:
    """Plays x, a row per input, through a chain of blocks, and keeps what the last one gave.

    `sinks` has a letter for each output (b, i, f or c), and `vlen` is their vector length.
    """

    def __init__(self, x, *chain, sinks="b", vlen=1, tags=(), chunk=None, port=None, vlen_in=1):
        graph = gr.top_block()
        for index, row in enumerate(np.atleast_2d(x)):
            make = blocks.vector_source_c if np.iscomplexobj(row) else blocks.vector_source_f
            source = make(row.tolist(), False, vlen_in, list(tags))
            if chunk:
                source.set_max_noutput_items(chunk)
            graph.connect(source, (chain[0], index))
        if len(chain) > 1:
            graph.connect(*chain)
        lengths = np.broadcast_to(vlen, len(sinks)).tolist()
        ends = [
            getattr(blocks, f"vector_sink_{k}")(n, 1) for k, n in zip(sinks, lengths, strict=True)
        ]
        for index, end in enumerate(ends):
            graph.connect((chain[-1], index), end)
        store = blocks.message_debug()
        if port:
            graph.msg_connect(chain[-1], port, store, "store")
        graph.run()
        self.outputs = [np.array(end.data()) for end in ends]
        self.tags = [gr.tag_to_python(each) for end in ends[:1] for each in end.tags()]
        self.messages = [pmt.to_python(store.get_message(i)) for i in range(store.num_messages())]
        self.events = [
            each
            for each in self.messages
            if isinstance(each, dict) and each.get("event") == "stop" and "merged_into" not in each
        ]
