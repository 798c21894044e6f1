// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

#include <gnuradio/covsense/kernel/geometry.h>

namespace gr::covsense::kernel {

//! What is measured of each window.
struct moment_layout {
    geometry shape;
    int matrix_lags = 1;
    int spectrum_lags = 0;
    //! A method takes the matrix whole, so it needs a whitener of that size.
    bool whitens_matrix = false;
    //! DC is removed as a tapered mean, into which a strong tone does not leak.
    bool tapers_mean = false;

    int matrix_size() const { return shape.channels * matrix_lags; }
};

//! One window's second-order statistics. Every field is linear, so they can be averaged.
struct moments {
    cmatrix matrix;
    //! (lag, channel): the mean of x[n + lag] conj(x[n]).
    Eigen::ArrayXXcf autocorrelation;

    moments() = default;
    //! Those of white noise of unit power.
    explicit moments(const moment_layout& layout);

    float power() const { return matrix.diagonal().real().mean(); }
    //! All values are finite, with room to spare.
    bool finite() const;
    //! That, and no channel is silent.
    bool usable() const;
    //! Becomes keep * this + add * other.
    void mix(float keep, float add, const moments& other);
    //! Takes the values from a covariance matrix with layout.shape's own lags.
    void read_matrix(const moment_layout& layout, const cfloat* covariance);
};

//! Fills a matrix from lag_of(a, b, k), the mean of x_a[n + k] conj(x_b[n]) for k >= 0.
template <class LagOf>
void fill_toeplitz(cmatrix& matrix, int channels, int lags, LagOf lag_of)
{
    for (int a = 0; a < channels; ++a)
        for (int b = 0; b < channels; ++b)
            for (int k = a < b; k < lags; ++k) {
                const cfloat value = lag_of(a, b, k);
                for (int j = 0; j + k < lags; ++j) {
                    matrix(b * lags + j, a * lags + j + k) = std::conj(value);
                    matrix(a * lags + j + k, b * lags + j) = value;
                }
            }
}

} // namespace gr::covsense::kernel
