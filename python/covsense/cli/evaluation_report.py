# SPDX-License-Identifier: GPL-3.0-or-later
"""The results of `covsense evaluate`, as JSON fields and as a table of them."""

from collections.abc import Iterator, Mapping

from ..planning import Curve, Study
from .json_report import Fields


def fields(study: Study, curves: Mapping[str, Curve], rate: float, roc_snr_db: float) -> Fields:
    methods = {}
    for name, curve in curves.items():
        false_alarms, detection = curve.roc(roc_snr_db)
        methods[name] = {
            "detection": curve.detection.tolist(),
            "false_alarms": curve.false_alarms,
            "snr_needed_db": curve.snr_needed(rate),
            "roc": {"false_alarms": false_alarms.tolist(), "detection": detection.tolist()},
        }
    settings = ("window", "lags", "pfa", "trials", "uncertainty_db", "seed")
    return {
        "signal": study.waveform.name,
        "real": study.waveform.real,
        **{name: getattr(study, name) for name in settings},
        "wanted_detection": rate,
        "snr_db": curve.snr_db.tolist(),
        "roc_snr_db": roc_snr_db,
        "methods": methods,
    }


def title(report: Fields) -> str:
    uncertainty = report["uncertainty_db"]
    return (
        f"{report['signal']}: {report['window']} {'real' if report['real'] else 'complex'} "
        f"samples, pfa {report['pfa']:g}, {report['trials']} trials"
        + (f", noise within {uncertainty:g} dB" if uncertainty else "")
    )


def table(report: Fields) -> Iterator[str]:
    methods, snrs, rate = report["methods"].values(), report["snr_db"], report["wanted_detection"]

    def snr_needed(method: Fields) -> str:
        if method["snr_needed_db"] is not None:
            return f"{method['snr_needed_db']:.1f}"
        return f">{snrs[-1]:g}" if method["detection"][-1] < rate else f"<{snrs[0]:g}"

    rows = [["SNR (dB)", *report["methods"]]]
    for index, snr in enumerate(snrs):
        rows.append([f"{snr:g}", *(f"{each['detection'][index]:.3f}" for each in methods)])
    rows.append(["false alarms", *(f"{each['false_alarms']:.3f}" for each in methods)])
    rows.append([f"SNR for {rate:g}", *map(snr_needed, methods)])
    if "at_snr_db" in report:
        too_long = f">{report['longest_window']}"
        windows = (str(each["window_needed"] or too_long) for each in methods)
        rows.append([f"window for {rate:g} at {report['at_snr_db']:g} dB", *windows])

    yield title(report)
    if report["uncertainty_db"]:
        yield "False alarms are at each method's own threshold; the rest, at one that holds pfa."
    yield ""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.rjust, row, widths))
