// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <array>
#include <complex>

namespace gr::covsense::kernel::simd {

/*!
 * \brief The spectrum of the sums of x[n + k] conj(x[n]), for k under `lags`.
 *
 * Each lane takes a block of that many samples through a zero-padded transform of its
 * own. Libraries transform one block at a time, which at this size takes twice as long.
 */
struct lag_spectrum {
    static constexpr int lags = 64, size = 2 * lags;

    //! Where a bin is in the arrays.
    static constexpr int place_of(int bin) { return bin % 16 * 8 + bin / 16; }

    std::array<std::complex<float>, size> sums{};
    std::array<std::complex<float>, size> latest{}; //!< the last block's transform
};

//! Adds the next lags * vector_floats() complex samples.
void add_blocks(const float* samples, lag_spectrum& to);

} // namespace gr::covsense::kernel::simd
