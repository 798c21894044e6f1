# SPDX-License-Identifier: GPL-3.0-or-later
"""A day's survey of simulated stations, one pass every two minutes, through its log and report."""

import tempfile
import time
from pathlib import Path

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation.tunable import DEMO_STATIONS, Station, hear
from gnuradio.covsense.sweep.history import IntervalLog
from gnuradio.covsense.sweep.hopper import tunings_for
from gnuradio.covsense.sweep.plans import as_plan
from soak import resident_megabytes

RATE, DWELL, DAY, PASSES, MIDNIGHT = 2.4e6, 2**15, 86_400, 720, 1_798_761_600
SPAN, PLAN = (860.5e6, 871e6), as_plan("860.8M:870.8M:200k")
BY_DAY = Station(867.0e6, 125e3, 15, DAY, 0.5, 0.75)  # from 06:00 to 18:00
STATIONS = (*DEMO_STATIONS, BY_DAY)


def survey_a_day(path: Path) -> None:
    rng, surveyor = np.random.default_rng(0), covsense.Surveyor(RATE, SPAN, PLAN)
    log, tunings = IntervalLog(path, PLAN, RATE, 60), tunings_for(SPAN, None, RATE)
    surveyor.watch = log.add
    for tenth, passes in enumerate(np.split(np.arange(PASSES), 10)):
        spent = 0.0
        for number in passes:
            now = (number + rng.uniform(0, 0.4)) * DAY / PASSES
            for tuning in tunings:
                x = hear(rng, STATIONS, tuning, RATE, DWELL, int(now * RATE))
                began = time.process_time()
                surveyor.add(tuning, x, MIDNIGHT + now)
                spent += time.process_time() - began
        if tenth in (1, 9):
            print(
                f"tenth {tenth + 1}: {spent:.1f} processor seconds, {resident_megabytes():.0f} MB"
            )
    surveyor.end_pass()
    log.flush()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        survey_a_day(path := Path(folder, "day.jsonl"))
        channels = covsense.occupancy_report(path)
    errors, unused = [], []
    for channel in channels:
        gaps = {s: abs(s.frequency - channel.frequency) - s.bandwidth / 2 for s in STATIONS}
        nearest = min(gaps, key=gaps.__getitem__)
        if gaps[nearest] < 0:
            errors.append(abs(channel.occupancy - nearest.duty))
        elif gaps[nearest] > channel.bandwidth / 2:
            unused.append(channel.occupancy)
        if nearest == BY_DAY and gaps[nearest] < 0:
            print("by day:", *(f"{share:.2f}" for share in channel.hours.values()))
    print(f"{len(errors)} channels in use: occupancy is out by at most {max(errors):.3f}")
    print(f"{len(unused)} unused: it reads at most {max(unused):.4f}")


if __name__ == "__main__":
    main()
