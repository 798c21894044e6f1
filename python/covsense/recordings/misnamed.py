# SPDX-License-Identifier: GPL-3.0-or-later
"""Telling from its bytes that a raw file is not what its extension says.

Read in the wrong format, a capture gives plausible but meaningless events. These tests look at
the distribution of each byte of a 4-byte word, so they do not depend on the scale of floats.
"""

from pathlib import Path

import numpy as np

_PROBES, _PROBE_WORDS = 16, 2048
_FEWEST_WORDS = 256


def apparent_content(path: Path, format: str) -> str | None:
    """What the file seems to hold, if that is clearly not `format`."""
    words = _probe(path)
    # Silence and simple synthetic patterns say nothing about the format.
    if len(words) < _FEWEST_WORDS or len(np.unique(words.view(np.uint32))) <= 4:
        return None
    if format == "cf32" and _halves_alike(words) > 0.6:
        if _near(words, 128):
            return "cu8"
        return "cs8" if _near(words, 0) else "integers or 64-bit floats"
    if format in ("cu8", "cs8", "cs16") and _has_exponents(words) and _halves_alike(words) < 0.3:
        return "cf32"
    if format == "cs8" and _near(words, 128):
        return "cu8"
    if format == "cu8" and _near(words, 0) and not _clipped(words):
        return "cs8"
    return None


def _probe(path: Path) -> np.ndarray:
    """Words from all over the file, one to a row, without those that are zero."""
    last = max(path.stat().st_size // 8 - _PROBE_WORDS, 0)
    offsets = {8 * (last * probe // (_PROBES - 1)) for probe in range(_PROBES)}
    # Every other word: I in cf32, and the low bits of the mantissa in cf64.
    probes = [np.fromfile(path, "<u4", 2 * _PROBE_WORDS, offset=at)[::2] for at in offsets]
    words = np.concatenate(probes)
    return words[words != 0].view(np.uint8).reshape(-1, 4)


def _halves_alike(words: np.ndarray) -> float:
    """The overlap, 0 to 1, of the histograms of bytes 1 and 3.

    In integers they play the same part. In a float, one is mantissa and the other exponent.
    """
    second, fourth = (np.bincount(words[:, byte], minlength=256) for byte in (1, 3))
    return float(np.minimum(second, fourth).sum() / len(words))


def _has_exponents(words: np.ndarray) -> bool:
    """Whether nearly all words, as floats, lie between 1e-9 and 1e5, with either sign."""
    exponents = words[:, 3] & 0x7F
    usual = np.mean((exponents >= 0x30) & (exponents <= 0x47))
    return bool(usual > 0.99 and 0.05 < np.mean(words[:, 3] >> 7) < 0.95)


def _near(words: np.ndarray, center: int) -> bool:
    """Whether most bytes lie close to `center`, modulo 256."""
    distances = (words - np.uint8(center)).view(np.int8).astype(np.int16)
    return bool(np.mean(np.abs(distances) < 32) > 0.75)


def _clipped(words: np.ndarray) -> bool:
    """Whether, as cu8, this is a receiver in overload, whose values pile up at the rails."""
    at_rails = np.mean((words == 0) | (words == 255))
    beside_rails = np.mean((words == 1) | (words == 254))
    return bool(at_rails > 10 * beside_rails)
