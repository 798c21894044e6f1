// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

#include <gnuradio/covsense/kernel/geometry.h>

namespace gr::covsense::kernel {

//! Applies spatial smoothing and forward-backward averaging, in \p work if there is any.
inline const cmatrix&
fold(const geometry& shape, const cmatrix& covariance, cmatrix& work)
{
    if (shape.smoothing == 1 && !shape.forward_backward)
        return covariance;
    const int size = shape.matrix_size();
    work.setZero(size, size);
    for (int first = 0; first < shape.smoothing; ++first) {
        const auto subarray = covariance.block(first, first, size, size);
        work += subarray;
        if (shape.forward_backward)
            work += subarray.reverse().conjugate();
    }
    return work *= 1.f / (shape.smoothing * (shape.forward_backward ? 2 : 1));
}

} // namespace gr::covsense::kernel
