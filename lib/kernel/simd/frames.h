// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>

//! The passes before and after the FFTs of a power spectrum. Samples are interleaved.
namespace gr::covsense::kernel::simd {

//! Writes taper * (frame - offset) for each frame, one after the other.
void taper_frames(const float* const* frames,
                  int count,
                  int floats,
                  std::complex<float> offset,
                  const float* taper,
                  float* out);

//! Adds the square of each frame's i-th float to sums[i].
void add_squares(const float* frames, int count, int floats, float* sums);

} // namespace gr::covsense::kernel::simd
