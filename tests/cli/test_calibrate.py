# SPDX-License-Identifier: GPL-3.0-or-later
import json
from pathlib import Path

import numpy as np
import pytest


def test_the_profile_serves_sense(command, scene):
    np.convolve(scene(), [1, 0.9]).astype(np.complex64).tofile("off.cf32")
    np.convolve(scene(), [1, 0.9]).astype(np.complex64).tofile("on.cf32")
    assert command("calibrate", "off.cf32").status == 0

    def occupancy(noise):
        return json.loads(command("sense", "on.cf32", "--json", "--noise", noise).out)["occupancy"]

    assert occupancy("white") == 1
    assert occupancy("off.noise.json") < 0.02


def test_another_file_is_replaced_only_with_force(command, scene):
    scene().tofile("a.cf32")
    Path("notes").write_text("keep")
    assert command("calibrate", "a.cf32", "-o", "notes").failed_with("notes", "--force")
    assert Path("notes").read_text() == "keep"
    assert command("calibrate", "a.cf32", "-o", "notes", "--force").status == 0
    assert command("sense", "a.cf32", "--noise", "notes").status == 0


@pytest.mark.parametrize("output", ["a.bin", "link", "other.cu8"])
def test_a_capture_is_never_replaced(command, scene, output):
    content = scene().tobytes()
    Path("a.bin").write_bytes(content)
    Path("other.cu8").write_bytes(content)
    Path("link").symlink_to("a.bin")
    outcome = command("calibrate", "a.bin", "--format", "cf32", "-o", output, "--force")
    assert outcome.failed_with(output, "capture")
    assert Path(output).read_bytes() == content


def test_silence_gives_no_profile(command):
    Path("a.cf32").write_bytes(bytes(800_000))
    assert command("calibrate", "a.cf32").failed_with("a.cf32")
    assert not Path("a.noise.json").exists()
