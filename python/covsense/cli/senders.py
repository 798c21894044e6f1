# SPDX-License-Identifier: GPL-3.0-or-later
"""`covsense activity --method events`: the transmitters behind a capture's events."""

import argparse
import sys
from statistics import median
from typing import Any

from .. import Event, Sender, group_events
from .._native import DEFAULTS
from ..recordings import Recording
from ..sensing.overview import Overview
from . import json_report, text_report
from .progress import progress_bar
from .quantities import plural, with_unit
from .scan import Tally, scan
from .signals import signal_sensor, signals_in


def report(recording: Recording, args: argparse.Namespace) -> None:
    for name in ("count", "signatures", "save"):
        if getattr(args, name):
            raise ValueError(f"--{name} does not go with --method events")
    if args.plot:
        senders = _find_and_draw(recording, args)
    else:
        senders = group_events(signals_in(recording, signal_sensor(recording, args)))
    if args.json:
        fields = json_report.recording_fields(args.file, recording) | {"method": "events"}
        fields["transmitters"] = [_fields(*each, len(recording)) for each in enumerate(senders)]
        packets = (
            {"transmitter": number, "start": event.start, "stop": event.stop}
            for event, number in sorted(_numbers(senders).items(), key=lambda each: each[0].start)
        )
        json_report.write_json(packets, lambda: fields, sys.stdout, "packets")
        return
    print(text_report.describe(args.file, recording))
    print(plural(len(senders), "transmitter"))
    for number, sender in enumerate(senders):
        print(f"\n{number}: {_about(sender, recording.sample_rate)}", end="")
        print(*text_report.event_table(sender.events, recording), sep="\n")


def _find_and_draw(recording: Recording, args: argparse.Namespace) -> list[Sender]:
    from .picture import save_picture

    sensor, tally = signal_sensor(recording, args), Tally()
    overview = Overview(DEFAULTS.window)

    def watch(chunk: Any, found: Any) -> None:
        overview.add(chunk, found)
        advance(chunk.shape[-1])

    with progress_bar(len(recording)) as advance:
        senders = group_events(scan(recording, sensor, tally, watch))
    numbers = _numbers(senders)
    for event in numbers:
        overview.add_event(event)
    found = plural(len(senders), "transmitter")
    save_picture(args.plot, overview, recording, args.file.name, found, numbers)
    return senders


def _numbers(senders: list[Sender]) -> dict[Event, int]:
    return {event: number for number, each in enumerate(senders) for event in each.events}


def _fields(number: int, sender: Sender, samples: int) -> dict[str, Any]:
    return {
        "transmitter": number,
        **sender._asdict(),
        "snr_db": median(each.snr_db for each in sender.events),
        "duty_cycle": sum(each.stop - each.start for each in sender.events) / samples,
        "packets": len(sender.events),
        "events": [each._asdict() for each in sender.events],
    }


def _about(sender: Sender, rate: float | None) -> str:
    place = (
        with_unit(round(sender.frequency), "Hz")
        if rate
        else f"{sender.frequency:.4f} cycles/sample"
    )
    facts = ["hops" if sender.hops else place, f"{sender.level_dbfs:.1f} dBFS"]
    facts.append(plural(len(sender.events), "packet"))
    if sender.period:
        facts.append(f"every {sender.period / (rate or 1):.6g} {'s' if rate else 'samples'}")
    if sender.bearing is not None:
        facts.append(f"at {sender.bearing:.1f} degrees")
    return ", ".join(facts)
