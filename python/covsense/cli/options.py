# SPDX-License-Identifier: GPL-3.0-or-later
"""Options that subcommands share, each group beside the function that acts on it."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .. import METHODS, NoiseProfile, Sensor
from ..recordings import FORMATS, Recording, read_recording
from ..sensing.signal_model import SignalModel
from .quantities import count, quantity


def add_recording_options(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        nargs="?" if optional else None,
        help="SigMF, WAV, .npy or raw samples",
    )
    group = parser.add_argument_group("what the file does not say")
    group.add_argument("--format", help=f"{', '.join(FORMATS)}, or a SigMF datatype")
    group.add_argument("--rate", type=quantity, help="sample rate, such as 250k, 2.4M or 2.5e5")
    group.add_argument("--freq", type=quantity, help="centre frequency in Hz, such as 433.92M")


def open_recording(path: Path, args: argparse.Namespace) -> Recording:
    return read_recording(path, args.format, args.rate, args.freq)


def add_detector_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("detector")
    group.add_argument(
        "--window", type=count, default=1024, help="samples in each decision (default: %(default)s)"
    )
    group.add_argument("--lags", type=count, help="time lags (default: chosen for the window)")
    group.add_argument(
        "--method", type=str.lower, choices=METHODS, default="auto", help="(default: %(default)s)"
    )
    group.add_argument(
        "--pfa",
        type=float,
        default=0.001,
        help="probability of a false alarm in a window (default: %(default)s)",
    )
    group.add_argument(
        "--noise",
        default="learn",
        metavar="learn|white|POWER|PROFILE",
        help="learn the noise from the capture (default), take it as white, as white of a known "
        "power, or from a file that 'covsense calibrate' wrote",
    )
    group.add_argument(
        "--signal", type=Path, metavar="MODEL", help="for ec and ftm: what 'covsense learn' wrote"
    )
    group.add_argument(
        "--signal-rank",
        type=count,
        metavar="N",
        help="for ec and ftm: use N components of the model",
    )
    group.add_argument(
        "--function",
        choices=("linear", "square", "sqrt", "log"),
        help="for fmd: of the eigenvalues",
    )
    group.add_argument(
        "--segments", type=count, metavar="K", help="average the last K windows' covariances"
    )
    group.add_argument("--hop", type=count, help="samples between windows (default: the window)")
    group.add_argument(
        "--forgetting", type=float, help="weight of the past in each covariance, from 0 to under 1"
    )


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the options that the user gave, so that the rest keep the library's defaults."""
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def make_sensor(recording: Recording, args: argparse.Namespace) -> Sensor:
    names = ("signal_rank", "function", "segments", "hop", "forgetting")
    settings = given(args, names)
    if args.signal:
        settings["signal"] = model = SignalModel.load(args.signal)
        if model.channels != recording.channels:
            raise ValueError(
                f"{args.signal}: the model has {model.channels} channels, and the capture "
                f"{recording.channels}"
            )
    elif args.method in ("ec", "ftm"):
        raise ValueError(f"--method {args.method} needs --signal, a model from 'covsense learn'")
    return Sensor(
        channels=recording.channels,
        window=args.window,
        lags=args.lags,
        method=args.method,
        pfa=args.pfa,
        noise=read_noise(args.noise),
        real=recording.real,
        sample_rate=recording.sample_rate,
        center_frequency=recording.center_frequency,
        **settings,
    )


def read_noise(text: str) -> str | float | NoiseProfile:
    if text in ("learn", "white"):
        return text
    try:
        return float(text)
    except ValueError:
        if not Path(text).is_file():
            raise ValueError(
                f"--noise is {text!r}; it must be learn, white, a power or an existing profile"
            ) from None
    return NoiseProfile.load(text)
