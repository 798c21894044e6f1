# SPDX-License-Identifier: GPL-3.0-or-later
import json

import numpy as np
import pytest
from gnuradio.covsense.simulation import emission, noise
from gnuradio.covsense.simulation.packets import packet_scene


def test_transmitters_keep_their_numbers_through_a_long_capture(command, tmp_path):
    sent = packet_scene(np.random.default_rng(3), samples=1200 * 2048)
    sent.samples.tofile("a.cf32")
    arguments = ("activity", "a.cf32", "--rate", "1M", "--json")
    report = json.loads(command(*arguments, "--save", "s.json", "--plot", "a.png").out)
    duties = sorted(each["duty_cycle"] for each in report["transmitters"])
    assert duties == pytest.approx(sorted(sent.on.mean(axis=1)), abs=0.02)
    assert [each["snr_db"] for each in report["transmitters"]] == pytest.approx([15] * 3, abs=1)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    again = json.loads(command(*arguments, "--signatures", "s.json").out)
    assert len(again["packets"]) == pytest.approx(len(report["packets"]), abs=3)


def test_noise_has_no_transmitters_and_nothing_else_is_overwritten(command, scene, tmp_path):
    scene().tofile("a.cf32")
    assert "0 transmitter(s)" in command("activity", "a.cf32").out
    (tmp_path / "notes.json").write_text("{}")
    assert command("activity", "a.cf32", "--save", "notes.json").failed_with("notes.json")
    assert command("activity", "a.cf32", "--slot", "65536").failed_with("--slot")


def test_over_eight_transmitters_are_listed(command, tmp_path):
    rng = np.random.default_rng(0)
    x, centres = noise(rng, 2**20), np.linspace(-0.42, 0.42, 11)
    for k, centre in enumerate(centres):
        for start in (30_000 + 41_000 * k, 540_000 + 43_000 * k):
            length = 12_000 + 1500 * k
            x[start : start + length] += emission(rng, length, centre, 0.02, 8 + k % 3 * 6)
    x.tofile("a.cf32")
    report = json.loads(command("activity", "a.cf32", "--json", "--plot", "a.png").out)
    found = sorted(each["frequency"] for each in report["transmitters"])
    assert report["method"] == "events" and found == pytest.approx(centres, abs=0.005)
    assert len(report["packets"]) == 22 and (tmp_path / "a.png").exists()


def test_pulses_far_shorter_than_a_slot_are_listed_from_their_events(command):
    rng, time = np.random.default_rng(0), np.arange(2**18)
    pulses = emission(rng, len(time), 0.1, 0.2, 15) * ((time + 3000) % 9000 < 150)
    (noise(rng, len(time)) + pulses).tofile("a.cf32")
    report = json.loads(command("activity", "a.cf32", "--json").out)
    assert len(report["transmitters"]) == 1 and len(report["packets"]) == 29


def test_a_wide_hump_of_distortion_does_not_move_a_transmitters_frequency(command):
    rng, time = np.random.default_rng(0), np.arange(2**19)
    wave = emission(rng, len(time), -0.3, 0.03, 20) + emission(rng, len(time), -0.1, 0.35, 7)
    (noise(rng, len(time)) + wave * (time % 100_000 > 70_000)).tofile("a.cf32")
    (found,) = json.loads(command("activity", "a.cf32", "--json").out)["transmitters"]
    assert found["frequency"] == pytest.approx(-0.3, abs=0.01)
