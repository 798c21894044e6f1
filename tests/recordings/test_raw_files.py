# SPDX-License-Identifier: GPL-3.0-or-later
import tracemalloc

import numpy as np
import pytest
from gnuradio.covsense.recordings import read_recording
from hypothesis import given, settings
from hypothesis import strategies as st


def gaussian(count=40_000):
    return np.random.default_rng(0).standard_normal(2 * count)


@pytest.mark.parametrize(
    ("name", "dtype", "stored", "expected"),
    [
        ("a.cu8", "u1", [0, 255, 127, 128], [(-127.5 + 127.5j) / 128, (-0.5 + 0.5j) / 128]),
        ("A.COMPLEX16S", "i1", [-128, 127, 0, 64], [-1 + 127j / 128, 0.5j]),
        ("a.sc16", "<i2", [-32768, 1, 0, 16384], [-1 + 1j / 32768, 0.5j]),
        ("a.cu16", "<u2", [0, 32768], [(-32767.5 + 0.5j) / 32768]),
        ("a.cs32", "<i4", [-(2**31), 1], [-1 + 1j / 2**31]),
        ("a.cfile", "<f4", [1000, -0.25], [1000 - 0.25j]),
        ("a.cf64", "<f8", [1000, 1e300], [complex(1000, np.inf)]),
        ("a.f32", "<f4", [1000, -0.25], [1000.0, -0.25]),
    ],
)
def test_scaling_rule(tmp_path, name, dtype, stored, expected):
    np.array(stored, dtype).tofile(tmp_path / name)
    samples = read_recording(tmp_path / name).samples
    assert samples.dtype == (np.complex64 if np.iscomplexobj(expected) else np.float32)
    assert samples.tolist() == expected


def test_weak_unsigned_32_bit_samples_keep_their_value(tmp_path):
    np.array([2**31 + 3, 2**31 - 3], ">u4").tofile(tmp_path / "a.bin")
    assert read_recording(tmp_path / "a.bin", "cu32_be").samples == [(3.5 - 2.5j) / 2**31]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 100), st.integers(0, 120), st.integers(1, 120), st.integers(0, 3))
def test_any_range_is_a_slice(tmp_path_factory, start, count, size, stray_bytes):
    path = tmp_path_factory.getbasetemp() / "ranges.cs16"
    path.write_bytes(np.arange(200, dtype="<i2").tobytes() + bytes(stray_bytes))
    expected = (np.arange(0, 200, 2) + 1j * np.arange(1, 200, 2)) / 32768
    recording = read_recording(path)
    assert len(recording) == 100
    assert recording.read(start, count).tolist() == expected[start : start + count].tolist()
    chunks = list(recording.chunks(size, start, start + count))
    assert all(len(chunk) == size for chunk in chunks[:-1])
    assert [x for chunk in chunks for x in chunk] == expected[start : start + count].tolist()


def test_a_file_past_2_to_the_32_samples_is_read_lazily(tmp_path):
    with (tmp_path / "big.cs8").open("wb") as file:
        file.seek(2 * 2**32)
        file.write(bytes([64, 192]))
    tracemalloc.start()
    recording = read_recording(tmp_path / "big.cs8")
    for chunk in recording.chunks(start=2**32 - 10**7):
        last = chunk[-1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(recording), last) == (2**32 + 1, 0.5 - 0.5j)
    assert peak < 8e6


def test_arguments_override_the_name(tmp_path):
    path = tmp_path / "g001_433.92M_250k.cu8"
    path.write_bytes(bytes(8))
    named, given = read_recording(path), read_recording(path, "CS16", 1e6, 0)
    assert (len(named), named.sample_rate, named.center_frequency) == (4, 250e3, 433.92e6)
    assert (len(given), given.sample_rate, given.center_frequency) == (2, 1e6, 0)


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.cf32", b"", {}, "empty"),
        ("a.cf32", b"1234567", {}, "no whole sample"),
        ("a.bin", b"12", {}, "does not tell the format"),
        ("a.bin", b"12", {"format": "mp3"}, "format is 'mp3'"),
        ("a.cu8", b"12", {"sample_rate": 0}, "sample_rate is 0"),
        ("a.cu8", b"12", {"center_frequency": np.nan}, "center_frequency is nan"),
    ],
)
def test_refusals_name_file_and_cause(tmp_path, name, content, options, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        read_recording(tmp_path / name, **options)


def test_bad_ranges_and_a_shrinking_file(tmp_path):
    path = tmp_path / "a.cu8"
    path.write_bytes(bytes(8))
    recording = read_recording(path)
    with pytest.raises(ValueError, match="start is -1"):
        recording.read(-1)
    with pytest.raises(ValueError, match="count is -1"):
        recording.read(0, -1)
    path.write_bytes(bytes(4))
    with pytest.raises(ValueError, match="became shorter"):
        recording.read()


CONTENTS = {
    "cu8": np.round(127.4 + 6 * gaussian()).astype("u1"),
    "quiet cu8": np.round(127.4 + 0.3 * gaussian()).astype("u1"),
    "cs8": np.round(6 * gaussian()).astype("i1"),
    "cs16": np.round(900 * gaussian()).astype("<i2"),
    "cf32": (0.01 * gaussian()).astype("<f4"),
    "cf64": gaussian(),
}


@pytest.mark.parametrize(
    ("content", "extension", "guess"),
    [
        ("cu8", "cf32", "cu8"),
        ("quiet cu8", "cf32", "cu8"),
        ("cs8", "cf32", "cs8"),
        ("cs16", "cf32", "integers"),
        ("cf64", "cf32", "64-bit floats"),
        ("cu8", "cs8", "cu8"),
        ("cs8", "cu8", "cs8"),
        ("cf32", "cu8", "cf32"),
        ("cf32", "cs16", "cf32"),
    ],
)
def test_a_misnamed_file_is_refused_unless_the_format_is_given(tmp_path, content, extension, guess):
    path = tmp_path / f"a.{extension}"
    CONTENTS[content].tofile(path)
    with pytest.raises(ValueError, match=f"says {extension}, but .*{guess}"):
        read_recording(path)
    assert str(read_recording(path, extension).encoding) == extension


UNUSUAL = {
    **{f"scale{power}.cf32": (10.0**power * gaussian()).astype("<f4") for power in (-36, 4, 36)},
    "nans.cf32": np.where(gaussian() > 2, np.nan, gaussian()[::-1]).astype("<f4"),
    "from_integers.cf32": np.round(2 * gaussian()).astype("<f4"),
    "silent.cf32": np.zeros(80_000, "<f4"),
    "tone.cf32": np.exp(0.25j * np.pi * np.arange(40_000)).astype("<c8"),
    "fading.cf32": (gaussian() * np.logspace(10, -20, 80_000)).astype("<f4"),
    "overloaded.cu8": np.clip(127.5 + 900 * gaussian(), 0, 255).astype("u1"),
    "overloaded.cs8": np.clip(200 * gaussian(), -128, 127).astype("i1"),
    "qpsk.cs16": (16384 * np.sign(gaussian())).astype("<i2"),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_unusual_but_rightly_named_files_are_read(tmp_path, name):
    UNUSUAL[name].tofile(tmp_path / name)
    assert len(read_recording(tmp_path / name).samples) == 40_000
