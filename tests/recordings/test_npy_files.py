# SPDX-License-Identifier: GPL-3.0-or-later
import numpy as np
import pytest
from gnuradio.covsense.recordings import read_recording

X = (np.arange(300) - 1j * np.arange(300) ** 2).reshape(3, 100)


def saved(folder, array):
    np.save(folder / "a.npy", array)
    return read_recording(folder / "a.npy")


@pytest.mark.parametrize("dtype", ["<c8", ">c8", "<c16", "<f2", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("transposed", [False, True])
def test_any_axis_and_memory_order(tmp_path, dtype, order, transposed):
    x = X if "c" in dtype else X.real
    recording = saved(tmp_path, np.array(x.T if transposed else x, dtype, order=order))
    assert (recording.channels, len(recording), recording.real) == (3, 100, "f" in dtype)
    np.testing.assert_array_equal(np.hstack(list(recording.chunks(7, 5))), x[:, 5:])


@pytest.mark.parametrize("shape", [(100,), (1, 100), (100, 1)])
def test_one_channel_is_flat(tmp_path, shape):
    assert saved(tmp_path, X[0].reshape(shape)).samples.tolist() == X[0].tolist()


def test_two_real_columns_are_i_and_q_but_two_rows_are_channels(tmp_path):
    rows = np.array([X[0].real, X[0].imag], np.int16)
    np.testing.assert_array_equal(saved(tmp_path, rows.T.copy()).samples, X[0] / 32768)
    np.testing.assert_array_equal(saved(tmp_path, rows).samples, rows / 32768)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((8, 8)), "shape"),
        (np.zeros((100, 100)), "shape"),
        (np.zeros((2, 2, 100)), "shape"),
        (np.zeros(0), "no whole sample"),
        (np.zeros((2, 100)).T, "Fortran"),
        (np.array(["a"]), "must be complex"),
        (np.array([{}]), "not a whole .npy array of numbers"),
    ],
)
def test_refusals(tmp_path, array, cause):
    with pytest.raises(ValueError, match=f"a.npy: .*{cause}"):
        saved(tmp_path, array)


def test_a_cut_file_is_refused(tmp_path):
    path = saved(tmp_path, X).path
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="not a whole"):
        read_recording(path)
