# SPDX-License-Identifier: GPL-3.0-or-later
"""Random receivers, and random transmissions whose place in time and frequency is known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..sensing.results import Event
from .signals import Samples, emission, noise

KINDS = ("flat", "psk", "fsk", "chirp")


class Transmission(NamedTuple):
    """`centre` and `width` are in cycles per sample, and `snr_db` is within that band."""

    kind: str
    start: int
    stop: int
    centre: float
    width: float
    snr_db: float

    def samples(self, rng: np.random.Generator) -> Samples:
        """Its `stop - start` samples, at their strength over unit noise."""
        n = np.arange(self.stop - self.start)
        if self.kind == "flat":
            wave = emission(rng, len(n), 0, self.width)
        elif self.kind == "psk":
            symbols = 1j ** rng.integers(4, size=len(n))[(n * self.width / 1.2).astype(int)]
            wave = _band_limited(symbols, self.width)
        else:
            # Tones a third of the band apart, or a sweep across it in 64 / width samples.
            tones = rng.choice([-1, 1], len(n))[(n * self.width / 6).astype(int)] / 3
            frequency = tones if self.kind == "fsk" else (n * self.width / 64) % 1 - 0.5
            wave = _band_limited(np.exp(2j * np.pi * self.width * np.cumsum(frequency)), self.width)
        gain = np.sqrt(self.width * 10 ** (self.snr_db / 10) / np.mean(np.abs(wave) ** 2))
        return (gain * wave * np.exp(2j * np.pi * self.centre * n)).astype(np.complex64)

    def overlap(self, event: Event) -> float:
        """The area that it shares with an event's box, over the area of both."""
        time = min(self.stop, event.stop) - max(self.start, event.start)
        reach = (self.width + event.bandwidth) / 2 - abs(self.centre - event.frequency)
        shared = max(0, time) * max(0, min(reach, self.width, event.bandwidth))
        own = (self.stop - self.start) * self.width
        return shared / (own + (event.stop - event.start) * event.bandwidth - shared)


def _band_limited(x: NDArray[np.complexfloating], width: float) -> Samples:
    inside = np.abs(np.fft.fftfreq(len(x))) <= width / 2
    return np.fft.ifft(np.fft.fft(x) * inside).astype(np.complex64)


def on_air(rng: np.random.Generator, samples: int, sent: Sequence[Transmission]) -> Samples:
    """Those transmissions in white noise of unit power."""
    x = noise(rng, samples)
    for each in sent:
        x[each.start : each.stop] += each.samples(rng)
    return x


def busy_band(rng: np.random.Generator, samples: int, count: int = 25) -> list[Transmission]:
    """Transmissions of 6 to 35 dB within 0.3 cycles per sample of 0 Hz, none touching another."""
    sent: list[Transmission] = []
    for _ in range(100 * count):
        width = np.exp(rng.uniform(np.log(0.005), np.log(0.3)))
        length = int(
            np.exp(rng.uniform(np.log(150 / width), np.log(max(samples / 6, 150 / width))))
        )
        start, centre = int(rng.integers(samples - length)), rng.uniform(-1, 1) * (0.3 - width / 2)
        clear = all(
            abs(centre - each.centre) > 0.7 * (width + each.width) + 0.01
            or max(start - each.stop, each.start - start - length)
            > 4096 + 200 / min(width, each.width) + max(length, each.stop - each.start) / 8
            for each in sent
        )
        if clear and len(sent) < count:
            kind = str(rng.choice(KINDS))
            sent.append(
                Transmission(kind, start, start + length, centre, width, rng.uniform(6, 35))
            )
    return sent


def random_receiver(rng: np.random.Generator, x: Samples) -> Samples:
    """Passes unit noise through a random passband, tilt, mirror image, spurs, offset and gain."""
    frequency, n = np.fft.fftfreq(len(x)), np.arange(len(x))
    edge = rng.uniform(0.34, 0.45)
    roll_off_db = rng.uniform(0, 30) * np.clip((np.abs(frequency) - edge) / (0.5 - edge), 0, 1)
    y = np.fft.ifft(np.fft.fft(x) * 10 ** ((rng.uniform(-3, 3) * frequency - roll_off_db) / 20))
    y += 10 ** (rng.uniform(-55, -35) / 20) * y.conj()
    for _ in range(rng.integers(4)):
        y += 10 ** (rng.uniform(-30, -15) / 20) * np.exp(2j * np.pi * rng.uniform(-edge, edge) * n)
    y += 10 ** (rng.uniform(-20, 10) / 20) * np.exp(2j * np.pi * rng.random())
    return (y * 10 ** rng.uniform(-4, 3)).astype(np.complex64)


def score(sent: Sequence[Transmission], events: Sequence[Event]) -> tuple[int, int]:
    """How many transmissions have an event that overlaps them by 0.3, and the events left."""
    left = list(events)
    for each in sent:
        best = max(left, key=each.overlap, default=None)
        if best is not None and each.overlap(best) >= 0.3:
            left.remove(best)
    return len(events) - len(left), len(left)
