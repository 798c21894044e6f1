// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "buffer.h"

#include <complex>
#include <cstdint>

namespace gr::covsense::kernel::simd {

struct gain_view {
    const std::complex<float>* gain; //!< outputs x inputs, row-major
    const std::complex<float>* offset;
    int inputs, outputs;
    bool real;
};

//! In floats.
constexpr int shortest_gain_row = 4 * widest;

//! x = gain y + offset, on interleaved rows that do not overlap.
void apply_gain(const gain_view& map,
                const float* const* y,
                float* const* x,
                std::int64_t floats);

} // namespace gr::covsense::kernel::simd
