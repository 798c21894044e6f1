# SPDX-License-Identifier: GPL-3.0-or-later
import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio import covsense

NOON = 1704110400  # 2024-01-01 12:00 UTC
GQRX = "gqrx_20240101_120000_433920000_256000_fc.raw"
BURST, LAST_BURST = (102_400, 128_000), (286_720, 307_200)


def report(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return json.loads(outcome.out, parse_constant=pytest.fail)


def spans(found):
    return [(event["start"], event["stop"]) for event in found["events"]]


def test_json_has_each_event_with_its_time_and_frequency(command, scene):
    scene(BURST, LAST_BURST).tofile(GQRX)
    found = report(command("sense", GQRX, "--json"))
    np.testing.assert_allclose(spans(found), [BURST, LAST_BURST], atol=1024)
    for event in found["events"]:
        assert event["frequency"] == pytest.approx(433.92e6 + 0.2 * 256e3, abs=2e3)
        assert event["time"] == pytest.approx(NOON + event["start"] / 256e3, abs=1e-4)
    assert (found["windows"], found["frequency_unit"]) == (300, "Hz")


def test_options_reach_the_detector(command, scene):
    x = scene(BURST)
    x.tofile("a.bin")
    flags = "--format cf32 --window 500 --lags 4 --method MME --pfa 0.2 --noise white --json"
    found = report(command("sense", "a.bin", *flags.split()))
    expected = covsense.sense(x, window=500, lags=4, method="mme", pfa=0.2, noise="white")
    assert found["occupied_windows"] == expected.detected.sum()
    assert spans(found) == [(event.start, event.stop) for event in expected.events]
    assert found["frequency_unit"] == "cycles/sample"


def test_table(command, scene):
    scene(BURST).tofile(GQRX)
    first, _, heading, row, _, summary = command("sense", GQRX).out.splitlines()
    assert first.endswith("1.2 s at 256 kS/s, tuned to 433.92 MHz")
    assert "length (ms)  frequency (MHz)" in heading
    start, length, frequency, *_, day, time = row.split()
    np.testing.assert_allclose([float(start), float(frequency)], [0.4, 433.9712], atol=0.005)
    assert float(length) == pytest.approx(100, abs=9)
    assert (day, time[:8]) == ("2024-01-01", "12:00:00")
    assert summary.startswith("1 event; ")


def test_table_without_a_rate_says_so(command, scene):
    scene(BURST).tofile("a.cf32")
    lines = command("sense", "a.cf32").out.splitlines()
    assert "cycles per sample" in lines[1]
    assert float(lines[4].split()[2]) == pytest.approx(0.2, abs=0.01)


def test_occupancy_leaves_out_invalid_windows(command, scene):
    x = scene(BURST)
    x[200 * 1024 + 500 :: 1024] = np.nan
    x.tofile("a.cf32")
    found = report(command("sense", "a.cf32", "--json", "--noise", "0.01"))
    assert found["invalid_windows"] == 100
    assert found["occupancy"] == pytest.approx(25 / 200, abs=0.011)


def test_sigmf_retunes_and_gaps_split_events(command, scene):
    scene((51_200, 76_800), (204_800, 256_000)).tofile("a.sigmf-data")
    captures = [
        {"core:sample_start": 0, "core:frequency": 100e6},
        {"core:sample_start": 102_400, "core:frequency": 200e6},
        {"core:sample_start": 230_400, "core:frequency": 200e6, "core:global_index": 999_999},
    ]
    info = {"core:datatype": "cf32_le", "core:sample_rate": 1e6}
    Path("a.sigmf-meta").write_text(json.dumps({"global": info, "captures": captures}))
    events = report(command("sense", "a.sigmf-meta", "--json", "--noise", "white"))["events"]
    frequencies = [event["frequency"] for event in events]
    assert frequencies == pytest.approx([100.2e6, 200.2e6, 200.2e6], abs=1e4)


@pytest.mark.parametrize("layout", ["real", "two channels"])
def test_real_and_multichannel_captures(command, scene, layout):
    np.save("a.npy", scene(BURST).real if layout == "real" else [scene(BURST), scene(BURST)])
    found = report(command("sense", "a.npy", "--json"))
    np.testing.assert_allclose(spans(found), [BURST], atol=1024)


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("samples", [np.ones(1023), np.zeros(9000), np.full(9000, np.nan)])
def test_an_unjudged_capture_is_an_error_and_not_a_free_band(command, samples, flags):
    samples.astype(np.complex64).tofile("a.cf32")
    outcome = command("sense", "a.cf32", *flags)
    assert outcome.failed_with("a.cf32", "nothing was judged")
    assert "event" not in outcome.out


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("missing.cf32", "missing.cf32: No such file"),
        ("a.cf32/b.cf32", "Not a directory"),
        ("a.cf32 --format mp3", "'mp3'"),
        ("a.cf32 --rate 2,4M", "--rate: '2,4M'"),
        ("a.cf32 --window 0", "--window: '0'"),
        ("a.cf32 --method best", "--method"),
        ("a.cf32 --pfa 5", "pfa"),
        ("a.cf32 --lags 5000", "lags"),
        ("a.cf32 --noise pink", "--noise is 'pink'"),
        ("a.cf32 --noise -1", "noise"),
        ("a.cf32 --noise a.cf32", "a.cf32"),
    ],
)
def test_mistakes_get_one_line(command, scene, arguments, phrase):
    scene(windows=8).tofile("a.cf32")
    outcome = command("sense", *arguments.split())
    assert outcome.failed_with(phrase), outcome
    assert outcome.out == ""


def test_a_name_that_is_not_utf_8_is_printed(command, scene):
    scene(windows=8).tofile("caf\udce9.cf32")
    assert command("sense", "caf\udce9.cf32").out.startswith(r"caf\udce9.cf32: 8192 complex")


def test_windows_that_a_profile_does_not_fit_are_explained(command, scene):
    covsense.NoiseProfile.measure(scene(), 1e6, 100e6).save("p.json")
    scene().tofile("a.sigmf-data")
    captures = [
        {"core:sample_start": 0, "core:frequency": 100e6},
        {"core:sample_start": 204_800, "core:frequency": 200e6},
    ]
    info = {"core:datatype": "cf32_le", "core:sample_rate": 1e6}
    Path("a.sigmf-meta").write_text(json.dumps({"global": info, "captures": captures}))
    outcome = command("sense", "a.sigmf-meta", "--json", "--noise", "p.json")
    assert json.loads(outcome.out)["invalid_windows"] == 100
    assert "warning" in outcome.err and "profile" in outcome.err


def test_too_few_samples_to_learn_from_are_named(command, scene):
    scene()[:600].tofile("a.cf32")
    assert command("sense", "a.cf32", "--window", 256).failed_with("it takes 1024 samples")
    assert command("sense", "a.cf32", "--window", 256, "--noise", "white").status == 0
