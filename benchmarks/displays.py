# SPDX-License-Identifier: GPL-3.0-or-later
"""The rate of an unthrottled flowgraph into null sinks, and into each view while it draws."""

import argparse
import statistics
import time
from typing import Any

from gnuradio import blocks, covsense, gr
from gnuradio.covsense import displays
from PyQt5 import QtCore, QtWidgets

RATE = {"sample_rate": 2.4e6}
# scene, sensor, view, stream ports, message port
CASES: dict[str, tuple[str, Any, Any, int, str | None]] = {
    "Sensing View": ("bursts", covsense.spectrum_sensor, displays.sensing_view, 4, None),
    "Band View": (
        "wideband",
        lambda: covsense.channel_sensor(**RATE),
        displays.band_view,
        3,
        "events",
    ),
    "Activity View": (
        "packets",
        covsense.activity_estimator,
        displays.activity_view,
        2,
        "activity",
    ),
}


def measure(name: str, source: Any, drawn: bool, seconds: float) -> tuple[float, float, float]:
    """MS/s; MS per CPU second outside the GUI thread; and that thread's share of a core."""
    _, make_sensor, make_view, ports, messages = CASES[name]
    graph, sensor = gr.top_block(), make_sensor()
    view = make_view(**RATE)
    graph.connect(source, sensor)
    for port in range(ports):
        size = sensor.output_signature().sizeof_stream_item(port)
        graph.connect((sensor, port), (view, port) if drawn else blocks.null_sink(size))
    if drawn:
        if messages:
            graph.msg_connect(sensor, messages, view, messages)
        view.widget().resize(900, 500)
        view.widget().show()

    def read_after(wait: float) -> list[float]:
        loop = QtCore.QEventLoop()
        QtCore.QTimer.singleShot(round(1000 * wait), loop.quit)
        loop.exec_()
        return [
            sensor.nitems_read(0) / 1e6,
            time.monotonic(),
            time.process_time(),
            time.thread_time(),
        ]

    graph.start()
    before = read_after(1)
    samples, wall, cpu, gui = (b - a for a, b in zip(before, read_after(seconds), strict=True))
    graph.stop()
    graph.wait()
    graph.disconnect_all()
    view.widget().close()
    return samples / wall, samples / (cpu - gui), gui / wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    _application = QtWidgets.QApplication(["displays", "-platform", "offscreen"])
    print("medians of        MS/s: without   with   per CPU s: without   with   drawing")
    for name, (scene, *_) in CASES.items():
        source = covsense.scene_source(scene)
        runs = [
            measure(name, source, drawn, options.seconds)
            for _ in range(options.rounds)
            for drawn in (False, True)
        ]
        bare, shown = ([*map(statistics.median, zip(*runs[k::2], strict=True))] for k in (0, 1))
        rates = f"{bare[0]:7.1f} {shown[0]:6.1f} {bare[1]:20.1f} {shown[1]:6.1f}"
        print(f"{name:23} {rates} {shown[2]:9.0%}")


if __name__ == "__main__":
    main()
