// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

//! The passes over a slot's spectrum, whose bins are a multiple of 16.
namespace gr::covsense::kernel::simd {

//! Writes the product of \p x with each of \p count rows that are \p stride apart.
void row_products(
    const float* rows, int count, int stride, const float* x, int bins, float* out);

//! Of positive values.
float mean_log(const float* x, int bins);

//! Writes factor * log(x) over any number of positive values.
void scaled_logs(float* x, int count, float factor);

//! Itakura and Saito's, per bin, from the sum of \p count rows times their gains.
float divergence(
    const float* x, int bins, const float* const* rows, const float* gains, int count);

//! Lowers each of a power of two of costs to that of any other, plus \p toggle for each
//! bit in which their indices differ.
void allow_toggles(float* costs, int count, float toggle);

} // namespace gr::covsense::kernel::simd
