# SPDX-License-Identifier: GPL-3.0-or-later
"""The installed library, from a C++ program of its own."""

import subprocess
import sys
from pathlib import Path

from gnuradio import gr


def test_a_cpp_program_links_and_senses(tmp_path):
    source = Path(__file__).parents[1] / "examples" / "cpp"
    prefixes = f"-DCMAKE_PREFIX_PATH={sys.prefix};{gr.prefix()}"
    subprocess.run(["cmake", "-S", source, "-B", tmp_path, "-G", "Ninja", prefixes], check=True)
    subprocess.run(["cmake", "--build", tmp_path], check=True)
    printed = subprocess.check_output(tmp_path / "sense_tone", text=True)
    assert printed.split() == ["occupied:", *map(str, range(40, 50))]
