// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../simd/blocks.h"
#include "../types.h"

namespace gr::covsense::kernel {

//! The mean of float or cfloat samples. That of a constant is exact.
template <class Sample>
Sample mean_of(const Sample* samples, std::int64_t count)
{
    constexpr bool real = std::is_same_v<Sample, float>;
    constexpr int per_block = simd::block_floats / (real ? 1 : 2), run = 4096;
    const cfloat first = samples[0],
                 origin = real ? cfloat(first.real(), first.real()) : first;
    const std::int64_t whole = count / per_block * per_block;
    cdouble sum = 0;
    for (std::int64_t from = 0; from < whole; from += run) {
        const cfloat part =
            simd::sum_about(reinterpret_cast<const float*>(samples + from),
                            int(std::min<std::int64_t>(run, whole - from)) / per_block,
                            origin);
        sum += real ? cfloat(part.real() + part.imag()) : part;
    }
    for (std::int64_t n = whole; n < count; ++n)
        sum += cfloat(samples[n]) - first;
    const cfloat mean = first + cfloat(sum / double(count));
    if constexpr (real)
        return mean.real();
    else
        return mean;
}

} // namespace gr::covsense::kernel
