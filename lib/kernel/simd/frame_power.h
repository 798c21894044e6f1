// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>

namespace gr::covsense::kernel::simd {

/*!
 * \brief The powers of the transform of 1024 samples, in two halves, times a \p taper.
 *
 * The three bins in the middle are written to \p centre as well. Tapering and squaring
 * within the transform saves two passes, and FFTW is seldom built for the widest vectors.
 */
void frame_power(const std::complex<float>* first,
                 const std::complex<float>* second,
                 const float* taper,
                 float* power,
                 std::complex<float>* centre);

} // namespace gr::covsense::kernel::simd
