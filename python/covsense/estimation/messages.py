# SPDX-License-Identifier: GPL-3.0-or-later
"""Matrices as messages: a row-major vector, alone or in a PDU with a dictionary."""

from __future__ import annotations

from typing import Any

import numpy as np
import pmt

_READERS = (
    (pmt.is_c32vector, pmt.c32vector_elements, np.complex64),
    (pmt.is_c64vector, pmt.c64vector_elements, np.complex128),
    (pmt.is_f32vector, pmt.f32vector_elements, np.float32),
    (pmt.is_f64vector, pmt.f64vector_elements, np.float64),
)


def read_matrix(message: Any, shape: tuple[int, int]) -> np.ndarray:
    """It is real if no entry has an imaginary part."""
    vector = pmt.cdr(message) if pmt.is_pair(message) else message
    for is_kind, elements, dtype in _READERS:
        if is_kind(vector):
            if pmt.length(vector) != shape[0] * shape[1]:
                raise ValueError(
                    f"it has {pmt.length(vector)} values: must be a {shape[0]} x {shape[1]} matrix"
                )
            matrix = np.array(elements(vector), dtype).reshape(shape)
            return matrix if matrix.imag.any() else matrix.real
    raise ValueError("it must be a vector of float or complex values, or a PDU of one")


def read_field(message: Any, name: str) -> Any:
    """From a PDU's dictionary, or None."""
    if not (pmt.is_pair(message) and pmt.is_dict(pmt.car(message))):
        return None
    return pmt.to_python(pmt.dict_ref(pmt.car(message), pmt.intern(name), pmt.PMT_NIL))
