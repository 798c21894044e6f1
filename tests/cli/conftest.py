# SPDX-License-Identifier: GPL-3.0-or-later
from typing import NamedTuple

import numpy as np
import pytest
from gnuradio.covsense.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def failed_with(self, *phrases):
        """Whether it failed with one line on stderr that has all the phrases."""
        one_line = self.err.count("\n") == 1
        return self.status != 0 and one_line and all(phrase in self.err for phrase in phrases)


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture
def scene():
    """Makes noise of power 1e-2, with a 10 dB tone at 0.2 cycles a sample in each range given."""
    rng = np.random.default_rng(0)

    def make(*bursts, windows=300):
        x = rng.standard_normal(2 * 1024 * windows).view(complex) / np.sqrt(2)
        for start, stop in bursts:
            x[start:stop] += np.sqrt(10) * np.exp(0.4j * np.pi * np.arange(stop - start))
        return (0.1 * x).astype(np.complex64)

    return make
