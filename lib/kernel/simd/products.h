// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <complex>

//! Sums of products of samples, the inner loops of every covariance.
namespace gr::covsense::kernel::simd {

//! Rows of samples with real and imaginary parts apart. Real samples have no \p im.
struct planes {
    float* re;
    float* im;
    std::ptrdiff_t stride;

    planes row(int index) const
    {
        return { re + index * stride, im ? im + index * stride : nullptr, stride };
    }
    planes from(int sample) const
    {
        return { re + sample, im ? im + sample : nullptr, stride };
    }
};

//! The lag kernels work on multiples of this many lags, and read up to widest samples
//! before sample 0.
constexpr int lag_tile = 8;

//! Floats in a vector of the instruction set in use.
int vector_floats();

//! Copies \p count interleaved samples into one row.
void split(const float* samples, int count, planes to);

/*!
 * Adds the sum of a[n + k] conj(b[n]) over \p count values of n to sums[k], for k below
 * \p lags. Some k start and stop up to widest samples early, so consecutive calls tile.
 * \p count is a multiple of widest, and \p lags of lag_tile.
 */
void add_lag_products(
    planes a, planes b, int count, int lags, std::complex<double>* sums);

/*!
 * Adds the sum of x_a conj(x_b) to sums[a * channels + b], for b <= a. The rows are
 * interleaved, and at least widest floats long.
 */
void add_channel_products(const float* const* rows,
                          int channels,
                          bool real,
                          int floats,
                          std::complex<double>* sums);

//! A channel's first and last lags - 1 samples, followed by widest zeros.
struct window_ends {
    planes head, tail;
};

//! Two lags x lags blocks of a Hermitian matrix that mirror each other.
struct mirrored_blocks {
    std::complex<float>*upper, *lower;
    std::ptrdiff_t stride;
};

/*!
 * Turns the sums of a[n + k] conj(b[n]), in the first of the three rows of \p work, into
 * the diagonals from \p first below the lower block's own, and mirrors them.
 */
void fill_diagonals(const window_ends& a,
                    const window_ends& b,
                    int lags,
                    int first,
                    planes work,
                    const mirrored_blocks& out);

//! Adds a[f] conj(b[f]) to sums[f]. \p count is a multiple of widest.
void add_cross_spectrum(planes a, planes b, int count, planes sums);

} // namespace gr::covsense::kernel::simd
