// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "correlator.h"
#include "moments.h"

namespace gr::covsense::kernel {

//! Measures the moments of one window of samples, in O(window x lags).
class estimator
{
public:
    explicit estimator(const moment_layout& layout);

    void measure(const float* const* rows, moments& out);

private:
    cfloat mean(const float* row) const;
    const float* const* without_means(const float* const* rows);
    void fill_matrix(const float* const* rows, cmatrix& out);

    const moment_layout d_layout;
    Eigen::ArrayXXf d_centred; //!< a column for each channel, if DC is removed
    std::vector<const float*> d_centred_rows;
    Eigen::ArrayXd d_taper;            //!< of the mean, or empty
    correlator d_across;               //!< between all channels, for the matrix
    std::optional<correlator> d_along; //!< of one channel, if the spectrum has more lags
    Eigen::ArrayXXcd d_own;            //!< the sums of each channel with itself
    simd::plane_buffer d_ends, d_work;
};

} // namespace gr::covsense::kernel
