# SPDX-License-Identifier: GPL-3.0-or-later
"""The SNR down to which rtl_433 decodes a capture, and its cuts, as white noise is added."""

import argparse
import bisect
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from gnuradio import covsense
from gnuradio.covsense.simulation import noise

RATE, TRIALS = 250e3, 3
LEVELS = range(-14, 31)  # dB over the added noise of the whole band, while the carrier is on
BITS = f"{0xB580BEF47:036b}"


def nexus_sensor() -> np.ndarray:
    """Pulses of 0.5 ms, with pauses of 1 ms for 0, 2 ms for 1 and 4 ms between six rows."""
    pauses = 6 * [*(250 * (1 + int(bit)) for bit in BITS), 1000]
    on = np.pad(np.concatenate([np.arange(125 + each) < 125 for each in pauses]), 100000)
    return on * np.exp(0.4j * np.pi * np.arange(len(on)))


def devices_in(x: np.ndarray) -> set[tuple[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "g_250k.cs16")
        values = x.astype(np.complex64).view(np.float32)
        (values * (0.9 * 32767 / np.abs(x).max())).astype("<i2").tofile(path)
        command = ["rtl_433", "-r", str(path), "-F", "json"]
        lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    return {(each["model"], each.get("id")) for each in map(json.loads, lines)}


def devices_in_cuts(x: np.ndarray) -> set[tuple[str, object]]:
    cuts = covsense.extract(x, sample_rate=RATE, output_rate=RATE, margin=0.03)
    return set().union(*(devices_in(cut.samples) for cut in cuts))


def lowest_snr(clean: np.ndarray, decode: Callable[[np.ndarray], set]) -> float:
    """At which most trials give a device that rtl_433 finds without the noise, by bisection."""
    rng, carrier = np.random.default_rng(0), np.quantile(np.abs(clean), 0.99)
    wanted = devices_in(clean + carrier / 1000 * noise(rng, len(clean)))

    def decodes(level: int) -> bool:
        noisy = (
            clean + carrier * 10 ** (-level / 20) * noise(rng, len(clean)) for _ in range(TRIALS)
        )
        return 2 * sum(bool(decode(x) & wanted) for x in noisy) > TRIALS

    index = bisect.bisect(LEVELS, False, key=decodes) if wanted else len(LEVELS)
    return LEVELS[index] if index < len(LEVELS) else np.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", nargs="*", type=Path, help="at 250 kS/s; else one is generated")
    captures = {
        each.name: covsense.read_recording(each).read() for each in parser.parse_args().captures
    }
    gains = []
    for name, x in (captures or {"Nexus sensor": nexus_sensor()}).items():
        if np.isfinite(whole := lowest_snr(x.ravel(), devices_in)):
            gains.append(whole - lowest_snr(x.ravel(), devices_in_cuts))
            print(
                f"{name}: {whole} dB from the capture, {whole - gains[-1]} from the cuts",
                flush=True,
            )
    print(f"Median gain over {len(gains)}: {np.median(gains):.1f} dB")


if __name__ == "__main__":
    main()
