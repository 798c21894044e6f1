// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <array>
#include <complex>
#include <cstdint>

//! Passes over interleaved samples in short blocks, for conditioning.
namespace gr::covsense::kernel::simd {

//! 16 complex or 32 real samples.
constexpr int block_floats = 32;

//! A straight line through the even floats and one through the odd, over pair index t.
struct line_pair {
    std::array<float, 2> level;
    std::array<float, 2> slope;
};

//! The sum of x - origin, over pairs of floats.
std::complex<float> sum_about(const float* x, int blocks, std::complex<float> origin);

//! Writes x - offset, over pairs of floats and any odd one.
void subtract_offset(const float* x,
                     std::int64_t floats,
                     std::complex<float> offset,
                     float* out);

//! The sums of w x (as level) and w t x (as slope), with a weight w for each block.
line_pair weighted_sums(const float* x, int blocks, const float* weights);

//! Writes gain * (x - line), with a gain for each block, and each block's energy.
void subtract_and_scale(const float* x,
                        int blocks,
                        const line_pair& line,
                        const float* gains,
                        float* out,
                        float* energies);

} // namespace gr::covsense::kernel::simd
