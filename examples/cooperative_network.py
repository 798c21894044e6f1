# SPDX-License-Identifier: GPL-3.0-or-later
"""Sensors and a fusion center as separate processes, joined by ZeroMQ.

    python cooperative_network.py sensor tcp://127.0.0.1:5571 --name north &
    python cooperative_network.py sensor tcp://127.0.0.1:5572 --name east &
    python cooperative_network.py center tcp://127.0.0.1:5571 tcp://127.0.0.1:5572

Each sensor hears noise, and a weak tone during every odd second. Stop and restart any of them.
Read docs/cooperation.md before giving an address that is not this machine's loopback.
"""

import argparse
import contextlib
import time
import zlib

import numpy as np
import pmt
from gnuradio import blocks, covsense, gr, zeromq
from gnuradio.covsense.python_block import keep_alive
from gnuradio.covsense.simulation import noise

RATE, WINDOW = 102_400, 4096


class Radio(gr.sync_block):
    """Stands in for a receiver whose samples carry the time."""

    def __init__(self, seed: int) -> None:
        super().__init__("radio", None, [np.complex64])
        keep_alive(self)
        self.set_output_multiple(WINDOW)
        self._rng = np.random.default_rng(seed)
        self._first = int(time.time() * RATE)

    def work(self, inputs: list, outputs: list) -> int:
        done = self.nitems_written(0)
        sample = self._first + done
        stamp = pmt.from_uint64(sample // RATE), pmt.from_double(sample % RATE / RATE)
        self.add_item_tag(0, done, pmt.intern("rx_time"), pmt.make_tuple(*stamp))
        time.sleep(max(0, (sample + WINDOW) / RATE - time.time()))
        n = sample + np.arange(WINDOW)
        tone = 0.14 * (n // RATE % 2) * np.exp(2j * np.pi * (n % 8) / 8)
        spur = 0.1 * np.exp(-2j * np.pi * (n % 5) / 5)
        outputs[0][:WINDOW] = noise(self._rng, WINDOW) + tone + spur + 0.4
        return WINDOW


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("role", choices=["center", "sensor"])
    parser.add_argument(
        "addresses", nargs="*", default=["tcp://127.0.0.1:5571"], help="where the sensors publish"
    )
    parser.add_argument("--name", default="sensor1", help="different for every sensor")
    parser.add_argument("--seconds", type=float, default=60, help="how long to run")
    options = parser.parse_args()

    graph = gr.top_block()
    if options.role == "center":
        center, printer = covsense.fusion_center(RATE, window=WINDOW), blocks.message_debug()
        for address in options.addresses:
            finder = covsense.report_finder()
            graph.connect(zeromq.sub_source(gr.sizeof_char, 1, address), finder)
            graph.msg_connect(finder, "reports", center, "reports")
        graph.msg_connect(center, "changes", printer, "print")
    else:
        reporter = covsense.sensor_reporter(options.name, RATE, window=WINDOW)
        link = zeromq.pub_msg_sink(options.addresses[0])
        print(f"{options.name} publishes on {link.last_endpoint()}", flush=True)
        graph.connect(Radio(zlib.crc32(options.name.encode())), reporter)
        graph.msg_connect(reporter, "reports", link, "in")
    graph.start()
    with contextlib.suppress(KeyboardInterrupt):
        time.sleep(options.seconds)
    graph.stop()
    graph.wait()


if __name__ == "__main__":
    main()
