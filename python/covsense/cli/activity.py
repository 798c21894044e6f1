# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense activity`: the transmitters in a capture, and their packets."""

import argparse
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from .. import ACTIVITY_METHODS, Signatures
from ..activity.features import check_slots
from ..activity.signatures import CROWDED
from ..activity.survey import Survey
from ..recordings import Recording
from ..writing import save_figure
from . import json_report, options, quantities, senders, text_report
from .outputs import check_plot
from .progress import progress_bar
from .signals import add_antenna_options

_STRETCH = 1024  # slots learned at a time
_FEWEST_SLOTS = 32


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "activity",
        description="List the transmitters that one antenna heard, and their packets.",
        epilog="example: covsense activity capture.cu8 --rate 250k --plot activity.png",
    )
    options.add_recording_options(parser)
    parser.add_argument(
        "--slot",
        type=quantities.count,
        default=2048,
        help="samples in each decision: a quarter of the shortest packet or less (default:"
        " %(default)s)",
    )
    parser.add_argument(
        "--bins", type=quantities.count, default=64, help="of each spectrum (default: %(default)s)"
    )
    parser.add_argument(
        "--method",
        choices=(*ACTIVITY_METHODS, "events"),
        default="auto",
        help="events suits narrow devices in a wide band and hoppers, and is used on arrays"
        " and where slots show over eight transmitters",
    )
    parser.add_argument(
        "--count", type=quantities.count, help="for tensor: the number of transmitters"
    )
    parser.add_argument("--signatures", type=Path, metavar="FILE", help="use these, and learn none")
    parser.add_argument("--save", type=Path, metavar="FILE.json", help="write the signatures")
    parser.add_argument(
        "--plot", type=Path, metavar="FILE.png", help="draw the spectrogram, spectra and timeline"
    )
    add_antenna_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object, not a table")
    return parser


def run(args: argparse.Namespace) -> None:
    if args.save and args.save.suffix.lower() != ".json":
        raise ValueError(f"--save {args.save}: signatures go in a .json file")
    if args.save and args.save.exists():
        Signatures.load(args.save)  # only signatures are replaced
    if args.plot:
        check_plot(args.plot)
    recording = options.open_recording(args.file, args)
    wants_array = recording.channels > 1 or args.antennas or args.reference
    if args.method == "events" or (args.method == "auto" and wants_array):
        senders.report(recording, args)
        return
    may_switch = args.method == "auto" and not (args.save or args.signatures)
    survey = _survey(recording, args, stop_if_crowded=may_switch)
    if may_switch and survey.crowded:
        senders.report(recording, args)
        return
    if survey.crowded:
        warnings.warn(
            f"{CROWDED}; some are merged (try --method events)",
            stacklevel=1,
        )
    if args.save and survey.signatures:
        survey.signatures.save(args.save)
    if args.plot:
        from ..activity.plot import draw

        save_figure(args.plot, draw(survey, recording.sample_rate), dpi=110)

    transmitters = [_describe(number, survey, recording) for number in sorted(survey.spectra)]
    if args.json:
        fields = json_report.recording_fields(args.file, recording)
        fields.update(
            method=args.method,
            slot=survey.slot,
            invalid_slots=survey.slots - survey.valid_slots,
            crowded=survey.crowded,
            transmitters=transmitters,
        )
        json_report.write_json(
            (p._asdict() for p in survey.packets), lambda: fields, sys.stdout, "packets"
        )
    else:
        print(text_report.describe(args.file, recording))
        _print_tables(transmitters, survey, recording)


def _survey(recording: Recording, args: argparse.Namespace, stop_if_crowded: bool) -> Survey:
    settings = options.given(args, ("method", "count"))
    slot, bins = args.slot, args.bins
    if args.signatures:
        settings["signatures"] = known = Signatures.load(args.signatures)
        slot, bins = known.slot, known.bins
    check_slots(slot, bins)
    if recording.channels > 1 or len(recording.tunings) > 1:
        raise ValueError(f"{args.file}: only --method events takes several channels or tunings")
    slots = len(recording) // slot
    if slots < _FEWEST_SLOTS:
        raise ValueError(
            f"{args.file}: it has {slots} slots and needs {_FEWEST_SLOTS}; give a smaller --slot"
        )

    survey = Survey(slots, slot, bins, **settings)
    stretches = -(-slots // _STRETCH)
    with progress_bar(len(recording)) as advance:
        for k in range(stretches):
            start, stop = (slots * edge // stretches * slot for edge in (k, k + 1))
            survey.add(recording.read(start, stop - start))
            advance(stop - start)
            if stop_if_crowded and survey.crowded:
                break
    if not survey.valid_slots:
        raise ValueError(
            f"{args.file}: nothing was judged: its samples are constant, NaN or infinite"
        )
    return survey


def _describe(number: int, survey: Survey, recording: Recording) -> dict[str, Any]:
    spectrum = np.asarray(survey.spectra[number], float)
    edges = (np.arange(survey.bins + 1) - 0.5) / survey.bins - 0.5
    # Real samples hold each signal at minus its frequency too.
    own = spectrum * (edges[1:] > 0) if recording.real else spectrum
    own = own * (own > own.max() / 100)  # so that distortion and skirts do not move its band
    low, high = np.interp([0.02, 0.98], np.append(0, np.cumsum(own)) / own.sum(), edges)
    rate = recording.sample_rate
    return {
        "transmitter": number,
        "frequency": (low + high) / 2 * (rate or 1) + ((rate and recording.center_frequency) or 0),
        "bandwidth": (high - low) * (rate or 1),
        "snr_db": float(10 * np.log10(spectrum.mean() / np.mean(survey.floor))),
        "duty_cycle": survey.duty_cycle(number),
        "packets": sum(packet.transmitter == number for packet in survey.packets),
        "spectrum": spectrum.tolist(),
    }


def _print_tables(transmitters: list[dict[str, Any]], survey: Survey, recording: Recording) -> None:
    rate = recording.sample_rate
    unit, scale, clock = ("kHz", 1e3, "s") if rate else ("cycles/sample", 1, "samples")
    print(
        f"\n{len(transmitters)} transmitter(s) in {survey.valid_slots} valid slots of"
        f" {survey.slots}"
    )
    for each in transmitters:
        print(
            f"  {each['transmitter']}: {each['frequency'] / scale:.3f} {unit},"
            f" {each['bandwidth'] / scale:.4g} wide,"
            f" {each['snr_db']:.1f} dB, on {each['duty_cycle']:.0%} of the time,"
            f" {each['packets']} packet(s)"
        )
    if survey.packets:
        print(f"\ntransmitter  start and stop ({clock})")
    for number, *edges in survey.packets:
        print(f"{number:11}", *(f"{edge / rate:10.4f}" if rate else f"{edge:10}" for edge in edges))
