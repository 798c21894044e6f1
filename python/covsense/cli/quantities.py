# SPDX-License-Identifier: GPL-3.0-or-later
"""Numbers as people type and read them."""

import argparse
import re
from decimal import Decimal

_QUANTITY = re.compile(
    r"\s*((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?)\s*([kmg]?)(?:hz|sps|s/s)?\s*", re.IGNORECASE
)
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def quantity(text: str) -> float:
    """An argparse type for 250k, 2.4M, 2.5e5 or 433.92MHz."""
    match = _QUANTITY.fullmatch(text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 250k, 2.4M or 2.5e5")
    return float(Decimal(match[1]) * _SCALES[match[2].lower()])


def count(text: str) -> int:
    """An argparse type for 4096, 1e6 or 10k."""
    value = quantity(text) if _QUANTITY.fullmatch(text) else 0.0
    if not (1 <= value < 2**31 and value.is_integer()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return int(value)


def seconds(text: str) -> float:
    """An argparse type for 10, 0.5, 90s, 5min or 2h."""
    match = re.fullmatch(r"\s*(\d{1,9}\.?\d*|\.\d+)\s*(s|min|h|)\s*", text)
    if not match or float(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 0.5, 90s, 5min or 2h")
    return float(match[1]) * {"min": 60, "h": 3600}.get(match[2], 1)


def prefix_for(value: float) -> tuple[str, int]:
    """The SI prefix that suits `value`, and its scale."""
    for prefix in "GMk":
        if abs(value) >= _SCALES[prefix.lower()]:
            return prefix, _SCALES[prefix.lower()]
    return "", 1


def with_unit(value: float, unit: str) -> str:
    prefix, scale = prefix_for(value)
    return f"{value / scale:.10g} {prefix}{unit}"


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
