// SPDX-License-Identifier: GPL-3.0-or-later
#include "fft.h"

#include <fftw3.h>

namespace gr::covsense::kernel {

namespace {
// GNU Radio's blocks plan too, from their own threads.
const bool planner_is_safe = (fftwf_make_planner_thread_safe(), true);

fftwf_complex* raw(simd::buffer<cfloat>& values)
{
    return reinterpret_cast<fftwf_complex*>(values.data());
}
} // namespace

fft::fft(int size, int batch)
    : d_size(size),
      d_in(size * batch),
      d_out(size * batch),
      d_plan(fftwf_plan_many_dft(1,
                                 &size,
                                 batch,
                                 raw(d_in),
                                 nullptr,
                                 1,
                                 size,
                                 raw(d_out),
                                 nullptr,
                                 1,
                                 size,
                                 FFTW_FORWARD,
                                 FFTW_ESTIMATE),
             fftwf_destroy_plan)
{
}

const cfloat* fft::run()
{
    fftwf_execute(d_plan.get());
    return d_out.data();
}

} // namespace gr::covsense::kernel
