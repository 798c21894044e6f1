# SPDX-License-Identifier: GPL-3.0-or-later
"""The default sensor behind random receivers: on busy bands, and on noise alone."""

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation import air, noise

SAMPLES, BANDS, QUIET_BANDS = 2**20, 40, 100


def main() -> None:
    rng = np.random.default_rng(7)
    counts = np.zeros(3, int)
    for _ in range(BANDS):
        sent = air.busy_band(rng, SAMPLES)
        events = covsense.sense(air.random_receiver(rng, air.on_air(rng, SAMPLES, sent))).events
        counts += (len(sent), *air.score(sent, events))
    print("{} transmissions, {} boxed, {} other events".format(*counts))

    quiet = [
        covsense.sense(air.random_receiver(rng, noise(rng, SAMPLES)), pfa=0.01)
        for _ in range(QUIET_BANDS)
    ]
    events = sum(len(each.events) for each in quiet)
    print(
        f"{QUIET_BANDS * SAMPLES:.1e} samples of noise: {events} events, "
        f"{np.mean([q.detected for q in quiet]):.2%} of windows occupied for 1% asked"
    )


if __name__ == "__main__":
    main()
