// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>

//! Products of row-major matrices too small to pay for the packing that Eigen's do.
namespace gr::covsense::kernel::simd {

constexpr int small_size = 16;

//! Writes \p weights (rows x inner) times \p x (inner x columns).
void mix_rows(
    const float* weights, int rows, int inner, const float* x, int columns, float* out);

//! Writes a b, of two square matrices.
void multiply(const std::complex<float>* a,
              const std::complex<float>* b,
              int size,
              std::complex<float>* out);

} // namespace gr::covsense::kernel::simd
