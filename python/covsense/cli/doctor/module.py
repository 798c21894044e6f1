# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether the compiled module fits this Python, this GNU Radio and this processor."""

import re
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from ..installation import PACKAGE, build_facts
from .finding import Finding, command
from .probe import ProbeError, ask

REBUILD = "build gr-covsense again in an empty build folder, and install it"

_GNURADIO = """
import numpy
from gnuradio import gr
answer = gr.version(), gr.gr_python.__file__, numpy.__version__
"""
_NUMPY = "import numpy; answer = numpy.__version__"
LOCATION = """
from importlib.util import find_spec
answer = find_spec("gnuradio.covsense").origin
"""
_KERNEL = """
from gnuradio.covsense import _native, sample_covariance
sample_covariance([1j] * 256, lags=4, window=256)
answer = _native.native.simd_targets()
"""


def examine() -> Iterator[Finding]:
    """Findings, each of which needs those before it."""
    python = "{} ({}.{})".format(sys.executable, *sys.version_info)
    try:
        gnuradio, their_module, numpy = ask(_GNURADIO)
    except ProbeError as error:
        yield Finding("FAIL", "Python", f"{python} cannot import GNU Radio: {error}", _python_fix())
        return
    yield Finding("ok", "Python", f"{python} imports GNU Radio {gnuradio} and NumPy {numpy}")

    imported = Path(ask(LOCATION)).resolve().parent
    if imported != PACKAGE:
        detail = f"Python imports the copy in {imported}, and not this one in {PACKAGE}"
        yield Finding("FAIL", "module", detail, "uninstall one of the two")
        return
    ours = PathFinder.find_spec("covsense_python", [str(PACKAGE)])
    if not ours or not ours.origin:
        detail = f"{PACKAGE} has no compiled module for this version of Python"
        yield Finding("FAIL", "module", detail, REBUILD)
        return
    yield _check_abi(Path(ours.origin), Path(their_module))

    try:
        targets = ask(_KERNEL)
    except ProbeError as error:
        yield Finding("FAIL", "module", str(error), _module_fix(str(error), gnuradio))
        return
    yield Finding("ok", "module", f"gr-covsense {build_facts()['version']} in {PACKAGE}")
    yield check_simd(targets)


def check_simd(targets: list[str]) -> Finding:
    if targets[0] not in ("EMU128", "SCALAR"):
        return Finding("ok", "SIMD", f"{targets[0]}, the best of {', '.join(targets)}")
    return Finding(
        "note",
        "SIMD",
        f"{targets[0]}: no vector instructions are in use, so sensing is slow",
        "use a processor with SSE4, AVX2 or NEON; give a virtual machine its host's CPU model",
    )


def _check_abi(our_module: Path, their_module: Path) -> Finding:
    ours, theirs = _internals(our_module), _internals(their_module)
    if not ours:
        return Finding("FAIL", "module", f"{our_module} is damaged", REBUILD)
    if ours == theirs:
        return Finding("ok", "pybind11", f"ABI {ours}, as in GNU Radio")
    return Finding(
        "FAIL",
        "pybind11",
        f"gr-covsense has ABI {ours}, but GNU Radio has {theirs}",
        f"with the pybind11 that `gnuradio-config-info --pybind` names, {REBUILD}",
    )


def _internals(module: Path) -> str:
    """The name under which pybind11 modules share their types."""
    found = re.search(rb"__pybind11_internals_(v\w*)__", module.read_bytes())
    return found[1].decode() if found else ""


def _python_fix() -> str:
    built = build_facts()
    try:
        numpy = ask(_NUMPY)
    except ProbeError:
        numpy = built["numpy"]
    if numpy.split(".")[0] != built["numpy"].split(".")[0] and _finds_gnuradio():
        install = command(sys.executable, "-m", "pip", "install", f"numpy=={built['numpy']}")
        return f"NumPy {numpy} hides the one that GNU Radio needs; uninstall it, or run {install}"
    if sys.prefix != sys.base_prefix or not _is_same_file(sys.executable, built["python"]):
        create = command(built["python"], "-m", "venv", "--system-site-packages", "FOLDER")
        return f"install gr-covsense in an environment that sees GNU Radio: {create}"
    return "install GNU Radio again, or put its Python folder on PYTHONPATH"


def _finds_gnuradio() -> bool:
    return ask("import importlib.util as u; answer = bool(u.find_spec('gnuradio.gr'))")


def _is_same_file(one: str, other: str) -> bool:
    return Path(one).resolve() == Path(other).resolve()


def _module_fix(error: str, gnuradio: str) -> str:
    built_for = build_facts()["gnuradio"]
    if gnuradio.lstrip("v").split(".")[:3] != built_for.split(".")[:3]:
        return f"it was built for GNU Radio {built_for}; {REBUILD}"
    if "Illegal instruction" in error:
        return f"it was built for another processor; without -march in CXXFLAGS, {REBUILD}"
    if missing := re.search(r"(\S+): cannot open shared object file", error):
        return f"install the package that has {missing[1]}, or {REBUILD}"
    return REBUILD
