# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs 1e10 samples of noise through each streaming block, and watches memory and false alarms.

A row gives the rate, the resident memory and the false alarms in the second and the last tenth.
The noise repeats after a prime number of samples, so that windows do not.
"""

import argparse
import resource
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import blocks, covsense, gr
from gnuradio.covsense.simulation import noise
from timing import repeating

PERIOD = 4_194_301

# The channels, and a chain. One that decides gives 0 for noise, and is asked for 1 % false alarms.
CHAINS: dict[str, Callable[[], tuple[int, list[Any]]]] = {
    "spectrum_sensor": lambda: (1, [covsense.spectrum_sensor(pfa=0.01)]),
    "detector": lambda: (1, [covsense.covariance(), covsense.detector(16, pfa=0.01)]),
    "change_detector": lambda: (
        1,
        [covsense.covariance(lags=4), covsense.change_detector(4, pfa=0.01)],
    ),
    "channel_sensor": lambda: (1, [covsense.channel_sensor(pfa=0.01)]),
    "source_counter": lambda: (4, [covsense.source_counter(4)]),
    "rank_estimator": lambda: (4, [covsense.covariance(4, 1), covsense.rank_estimator(4)]),
    "activity_estimator": lambda: (1, [covsense.activity_estimator()]),
    "burst_gate": lambda: (1, [covsense.burst_gate()]),
    "lmmse_estimator": lambda: (2, [covsense.lmmse_estimator(covsense.LmmseModel([[1, 1j]]))]),
}


class AlarmCounter(gr.sync_block):
    def __init__(self, item_bytes: int) -> None:
        super().__init__(
            "alarms", [np.int32 if item_bytes == 4 else (np.uint8, (item_bytes,))], None
        )
        self.counts = np.zeros(2)

    def work(self, inputs: list[np.ndarray], _: Any) -> int:
        self.counts = self.counts + np.array([np.count_nonzero(inputs[0]), inputs[0].size])
        time.sleep(0.01)  # so that calls are few
        return len(inputs[0])


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def soak(name: str, total: float) -> str:
    channels, chain = CHAINS[name]()
    item_bytes = chain[-1].output_signature().sizeof_stream_item(0)
    decides = item_bytes != gr.sizeof_gr_complex
    end = AlarmCounter(item_bytes) if decides else blocks.null_sink(item_bytes)
    graph = repeating(noise(np.random.default_rng(0), channels, PERIOD), [*chain, end])
    graph.start()
    marks = []
    for share in (0.1, 0.2, 0.9, 1):
        while chain[0].nitems_read(0) < share * total:
            time.sleep(0.02)
        counts = end.counts if decides else (0, 0)
        marks.append((time.perf_counter(), chain[0].nitems_read(0), *counts, resident_megabytes()))
    graph.stop()
    graph.wait()
    seconds, samples, alarms, decisions, _ = np.diff(marks, axis=0)[::2].T
    cells = [
        "{:.0f}, {:.0f}".format(*samples / seconds / 1e6),
        f"{marks[1][-1]:.0f}, {marks[3][-1]:.0f}",
        "{:.4f}, {:.4f}".format(*alarms / decisions) if decides else "",
    ]
    return f"| `{name}` | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CHAINS, default=CHAINS)
    parser.add_argument("--samples", type=float, default=1e10)
    args = parser.parse_args()
    print("| Block | MS/s | MB | False alarms |\n|---|--:|--:|--:|")
    for name in args.only:
        print(soak(name, args.samples), flush=True)


if __name__ == "__main__":
    main()
