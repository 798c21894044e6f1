# SPDX-License-Identifier: GPL-3.0-or-later
"""Packet radios that overlap in time and frequency."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._checks import as_choice
from .signals import Samples, noise

MODULATIONS = ("bpsk", "qpsk", "qam16", "gaussian", "fsk", "gmsk", "ofdm", "ook")


class Transmitter(NamedTuple):
    modulation: str
    """One of MODULATIONS."""
    symbol: int
    """Samples in a symbol. OFDM fills 1 / symbol of the band."""
    centre: float = 0.0
    snr_db: float = 15.0
    duty: float = 0.4
    packet: int = 24_000
    """Mean samples in a packet."""
    echo: float = 0.4
    """The amplitude of a second path, two samples late."""


class PacketScene(NamedTuple):
    samples: Samples
    on: NDArray[np.bool_]
    """(transmitters, samples)"""
    waves: NDArray[np.complex64]
    """(transmitters, samples): each as it would be received alone and always on."""


THREE_RADIOS = (Transmitter("fsk", 8, -0.1), Transmitter("gmsk", 4, 0.08), Transmitter("qpsk", 3))


def packet_scene(
    rng: np.random.Generator,
    transmitters: Sequence[Transmitter] = THREE_RADIOS,
    samples: int = 2**20,
) -> PacketScene:
    """The transmitters' packets, at random times, in white noise of unit power."""
    on = np.array([_keying(rng, each, samples) for each in transmitters], bool).reshape(-1, samples)
    waves = np.array(
        [_received(rng, each, samples) for each in transmitters], np.complex64
    ).reshape(on.shape)
    return PacketScene(noise(rng, samples) + (on * waves).sum(axis=0), on, waves)


def _keying(rng: np.random.Generator, radio: Transmitter, samples: int) -> NDArray[np.bool_]:
    count = 2 * samples // radio.packet + 4
    gaps = rng.exponential(radio.packet * (1 / radio.duty - 1), count)
    edges = np.cumsum(np.column_stack([gaps, radio.packet * rng.uniform(0.6, 1.4, count)]))
    runs = np.diff(np.minimum(edges, samples).astype(int), prepend=0, append=samples)
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs)


def _received(rng: np.random.Generator, radio: Transmitter, samples: int) -> Samples:
    sent = _modulated(rng, radio.modulation, radio.symbol, samples)
    sent = sent * np.exp(2j * np.pi * radio.centre * np.arange(samples))
    wave = sent + radio.echo * np.exp(2j * np.pi * rng.random()) * np.roll(sent, 2)
    return wave * np.sqrt(10 ** (radio.snr_db / 10) / np.mean(np.abs(wave) ** 2))


def _modulated(
    rng: np.random.Generator, kind: str, symbol: int, samples: int
) -> NDArray[np.inexact]:
    as_choice("modulation", kind, MODULATIONS)
    count = samples // symbol + 1
    bits = rng.choice([-1.0, 1.0], (4, count))
    if kind == "ook":
        return np.repeat(bits[0] + 1, symbol)[:samples]
    if kind in ("fsk", "gmsk"):
        rate = np.repeat(bits[0], symbol)[:samples] / symbol
        if kind == "gmsk":
            bell = np.exp(-0.5 * (np.arange(-2 * symbol, 2 * symbol + 1) / (0.44 * symbol)) ** 2)
            rate = np.convolve(rate, bell / bell.sum(), "same") / 2
        return np.exp(1j * np.pi * np.cumsum(rate))
    if kind == "ofdm":
        carriers = rng.choice([1, 1j, -1, -1j], (samples // 80 + 1, 64))
        symbols = np.fft.ifft(carriers * (np.abs(np.fft.fftfreq(64)) < 0.5 / symbol))
        return symbols[:, np.arange(-16, 64)].ravel()[:samples]

    qpsk = bits[0] + 1j * bits[1]
    points: dict[str, np.ndarray] = {
        "bpsk": bits[0],
        "qpsk": qpsk,
        "qam16": 2 * qpsk + bits[2] + 1j * bits[3],
        "gaussian": noise(rng, count),
    }
    impulses = np.zeros(samples, complex)
    impulses[::symbol] = points[kind][: len(impulses[::symbol])]
    # A root-raised-cosine pulse with a roll-off of 0.3.
    into_skirt = (np.abs(np.fft.fftfreq(samples)) * symbol - 0.35) / 0.3
    return np.fft.ifft(np.fft.fft(impulses) * np.cos(np.pi / 2 * into_skirt.clip(0, 1)))
