// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"
#include "buffer.h"
#include "products.h"

namespace gr::covsense::kernel::simd {

//! Owns zeroed, aligned planes.
class plane_buffer
{
public:
    plane_buffer(int rows = 0, int length = 0, bool real = false)
        // An odd number of cache lines apart, so that rows do not evict each other.
        : d_stride(round_up(length, 2 * widest) + widest),
          d_real(real),
          d_floats(rows * d_stride * (real ? 1 : 2))
    {
    }

    planes view()
    {
        float* const first = d_floats.data();
        return d_real ? planes{ first, nullptr, d_stride }
                      : planes{ first, first + d_stride, 2 * d_stride };
    }
    void clear() { std::fill(d_floats.begin(), d_floats.end(), 0.f); }

private:
    std::ptrdiff_t d_stride;
    bool d_real;
    buffer<float> d_floats;
};

inline void zero(planes row, int count)
{
    std::fill_n(row.re, count, 0.f);
    if (row.im)
        std::fill_n(row.im, count, 0.f);
}

} // namespace gr::covsense::kernel::simd
