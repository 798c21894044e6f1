# SPDX-License-Identifier: GPL-3.0-or-later
import struct

import numpy as np
import pytest
import soundfile
from gnuradio.covsense.recordings import read_recording
from scipy.io import wavfile

AUDIO = np.random.default_rng(0).uniform(-1, 1, (50_000, 4))


def write_pcm16(path):
    """Write I and Q behind a 44-byte header, and return the samples."""
    pairs = np.round(AUDIO[:, :2] * 32767).astype("<i2")
    wavfile.write(path, 250_000, pairs)
    return (pairs[:, 0] + 1j * pairs[:, 1]) / 32768


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
@pytest.mark.parametrize(
    ("format", "endian"), [("WAV", "BIG"), *((f, "FILE") for f in ("WAV", "WAVEX", "RF64", "W64"))]
)
def test_samples_match_libsndfile(tmp_path, subtype, format, endian):
    path = tmp_path / "a.wav"
    soundfile.write(path, AUDIO[:1001, :2], 48_000, subtype, endian, format)
    expected = soundfile.read(path)[0] + (0.5 / 128 if subtype == "PCM_U8" else 0)
    recording = read_recording(path)
    assert recording.sample_rate == 48_000
    np.testing.assert_allclose(recording.read(7), expected[7:] @ [1, 1j], rtol=1e-7)


def test_channels(tmp_path):
    audio = AUDIO.astype(np.float32)
    for count, expected in {
        1: audio[:, 0],
        3: audio[:, :3].T,
        4: (audio[:, ::2] + 1j * audio[:, 1::2]).T,
    }.items():
        wavfile.write(tmp_path / "a.wav", 8000, audio[:, :count])
        samples = read_recording(tmp_path / "a.wav").samples
        assert samples.dtype == expected.dtype
        np.testing.assert_array_equal(samples, expected)


def test_the_header_overrides_the_name(tmp_path):
    write_pcm16(tmp_path / "HDSDR_7100kHz_96k.wav")
    recording = read_recording(tmp_path / "HDSDR_7100kHz_96k.wav")
    assert (recording.sample_rate, recording.center_frequency) == (250e3, 7.1e6)


def test_metadata_after_the_samples_is_not_read(tmp_path):
    expected = write_pcm16(tmp_path / "a.wav")
    with (tmp_path / "a.wav").open("ab") as file:
        file.write(b"auxi" + struct.pack("<I", 164) + bytes(164))
    np.testing.assert_array_equal(read_recording(tmp_path / "a.wav").samples, expected)


@pytest.mark.filterwarnings("ignore:.*its header counts")
@pytest.mark.parametrize(
    ("riff", "data"), [(0, 0), (36, 0), (4036, 4000), (2**31, 2**31 - 36), (2**32 - 1, 2**32 - 1)]
)
def test_an_interrupted_recording_is_read_to_its_end(tmp_path, riff, data):
    path = tmp_path / "a.wav"
    expected = write_pcm16(path)
    content = bytearray(path.read_bytes()[:-1])
    content[4:8], content[40:44] = struct.pack("<I", riff), struct.pack("<I", data)
    path.write_bytes(content)
    np.testing.assert_array_equal(read_recording(path).samples, expected[:-1])


def test_a_length_that_wrapped_at_4_gb(tmp_path):
    path = tmp_path / "a.wav"
    length = len(write_pcm16(path)) + 2**30
    with path.open("r+b") as file:
        file.seek(44 + 4 * (length - 1))
        file.write(struct.pack("<hh", 16384, -16384))
    with pytest.warns(UserWarning, match=f"holds {length}"):
        assert read_recording(path).read(length - 1).tolist() == [0.5 - 0.5j]


def test_refusals(tmp_path):
    path = tmp_path / "a.wav"
    path.write_text("not audio at all")
    with pytest.raises(ValueError, match=r"a\.wav: not a WAV file"):
        read_recording(path)
    soundfile.write(path, AUDIO[:, 0], 8000, "ULAW")
    with pytest.raises(ValueError, match="ULAW"):
        read_recording(path)
