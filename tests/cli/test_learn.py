# SPDX-License-Identifier: GPL-3.0-or-later
import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense


def test_the_model_finds_what_mme_misses(command, scene):
    scene((102400, 153600)).tofile("strong.cf32")
    assert command("learn", "strong.cf32", "--lags", 32).status == 0
    x = scene()
    (x + 0.013 * np.exp(0.4j * np.pi * np.arange(len(x)))).astype(np.complex64).tofile("weak.cf32")

    def occupancy(*options):
        outcome = command("sense", "weak.cf32", "--json", "--noise", "white", *options)
        return json.loads(outcome.out)["occupancy"]

    model = ("--method", "ec", "--signal", "strong.signal.json")
    assert min(occupancy(*model), occupancy(*model, "--signal-rank", 1)) > 0.2
    assert occupancy("--method", "mme") < 0.15


def test_refusals(command, scene):
    scene().tofile("a.cf32")
    assert command("learn", "a.cf32").failed_with("a.cf32", "no signal")
    assert not Path("a.signal.json").exists()
    assert command("learn", "a.cf32", "-o", "a.cf32", "--force").failed_with("capture")
    assert command("sense", "a.cf32", "--method", "ftm").failed_with("--signal")
    command("calibrate", "a.cf32")
    outcome = command("sense", "a.cf32", "--method", "ec", "--signal", "a.noise.json")
    assert outcome.failed_with("not a usable signal model")


@pytest.mark.parametrize(
    "setting", [{"function": "square"}, {"segments": 3}, {"hop": 512}, {"forgetting": 0.5}]
)
def test_sense_passes_settings_on(command, scene, setting):
    x = scene()
    x.tofile("a.cf32")
    ((name, value),) = setting.items()
    common = ("--method", "fmd", "--noise", 0.0098, "--pfa", 0.1, "--json")
    report = json.loads(command("sense", "a.cf32", *common, f"--{name}", value).out)
    plain, changed = (
        covsense.sense(x, method="fmd", noise=0.0098, pfa=0.1, **each).detected.sum()
        for each in ({}, setting)
    )
    assert report["occupied_windows"] == changed != plain
