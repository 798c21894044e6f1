// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../simd/buffer.h"
#include "../types.h"

#include <memory>

struct fftwf_plan_s;

namespace gr::covsense::kernel {

//! A forward transform with its own buffers. Planned without timing, so runs repeat.
class fft
{
public:
    //! Each run does \p batch transforms, whose values follow one another.
    explicit fft(int size, int batch = 1);

    int size() const { return d_size; }
    //! Starts as zeros, and is left as it is by run().
    cfloat* in() { return d_in.data(); }
    const cfloat* run();

private:
    int d_size;
    simd::buffer<cfloat> d_in, d_out;
    std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan_s*)> d_plan;
};

} // namespace gr::covsense::kernel
