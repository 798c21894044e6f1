// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>

//! The passes over every frame of the spectrogram.
namespace gr::covsense::kernel::simd {

struct run_power {
    std::complex<float> sum;
    float energy, peak;
};

//! Of x - offset, over a multiple of 16 samples.
run_power
measure_run(const std::complex<float>* x, int count, std::complex<float> offset);

//! Writes keep * out + weight * |x|^2, over a multiple of 16 values.
void mix_powers(
    const std::complex<float>* x, int count, float weight, bool keep, float* out);

//! The largest x[i] - y[i].
float largest_difference(const float* x, const float* y, int count);

//! memcpy's "rep movsb" is several times slower at a frame's size on AMD processors.
void copy(const float* x, int count, float* out);

//! mix_powers() from a multiple of 64 powers. Returns their sum, but for those from \p
//! from to before \p to.
float mix_cells(
    const float* x, int count, int from, int to, float weight, bool keep, float* out);

//! Writes gain * x * scale + shift, over a multiple of 16 values.
void scale_cells(const float* x,
                 int count,
                 float gain,
                 const float* scale,
                 const float* shift,
                 float* out);

//! Over a multiple of four \p bands of \p width values, the sums of x * weights * mask,
//! and how many of those weights and masks are both over 0.
void band_sums(const float* x,
               const float* weights,
               const float* mask,
               int bands,
               int width,
               float* sums,
               float* counts);

/*!
 * The largest sum of 1, 2, 4, ... \p count adjacent powers, over runs that overlap by
 * half. \p count is a power of two from 16, and \p work has room for as many values.
 */
void run_peaks(const float* x, int count, float* work, float* peaks);

//! Adds x * weights to \p sums, and the weights to \p counts.
void add_weighted(
    const float* x, const float* weights, int count, float* sums, float* counts);

//! Writes x + y. \p out may be \p x.
void add_pairs(const float* x, const float* y, int count, float* out);

} // namespace gr::covsense::kernel::simd
