# SPDX-License-Identifier: GPL-3.0-or-later
import json
from pathlib import Path

import pytest

QUICK = ("--trials", 50, "--methods", "mme,energy", "--snr", -30, 0, 10)


def test_table_and_plot(command):
    outcome = command("evaluate", "--band", 0.1, *QUICK, "--at-snr", -5, "-o", "a.png")
    rows = [line.split() for line in outcome.out.splitlines()]
    assert ["SNR", "(dB)", "mme", "energy"] in rows and ["0", "1.000", "1.000"] in rows
    assert "window for 0.9 at -5 dB" in outcome.out
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert command("evaluate", *QUICK, "-o", "a.png").failed_with("a.png", "--force")


def test_json_of_a_capture_under_uncertainty(command, scene):
    scene((102400, 153600)).tofile("a.cf32")
    outcome = command("evaluate", "a.cf32", *QUICK, "--pfa", 0.1, "--uncertainty", 2, "--json")
    mme, energy = json.loads(outcome.out)["methods"].values()
    assert energy["false_alarms"] > 0.3 > mme["false_alarms"]
    assert -20 < mme["snr_needed_db"] < -10 < energy["snr_needed_db"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--methods mme,best", "'best'"),
        ("--band 2", "width"),
        ("--snr 0 -10 1", "--snr"),
        ("--at-snr nan", "SNR"),
        ("--detection 90", "detection rate"),
        ("--uncertainty -1", "uncertainty"),
        ("--uncertainty 1 --pfa 1e-4", "50000 trials"),
        ("a.cf32 --tv", "FILE"),
        ("-o a.pdf", ".png"),
    ],
)
def test_bad_input_is_named(command, arguments, cause):
    assert command("evaluate", *arguments.split()).failed_with(cause)
