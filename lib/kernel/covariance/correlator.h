// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "circular_sums.h"

#include <optional>

namespace gr::covsense::kernel {

/*!
 * \brief The sums of x_a[n + k] conj(x_b[n]) over one zero-padded window.
 *
 * Few lags are summed directly and many through FFTs. Either way short runs are summed
 * in float and the runs in double, so long windows lose no accuracy.
 */
class correlator
{
public:
    correlator(int channels, int lags, std::int64_t window, bool real);

    //! \p own, if given, has each channel's sums with itself in a column.
    void run(const float* const* rows, const Eigen::ArrayXXcd* own = nullptr);

    //! The sums of one pair of channels, by lag.
    const cdouble* sums(int a, int b) const
    {
        return &d_sums[(a * d_channels + b) * d_pitch];
    }

    //! There is one lag, and the pairs' sums lie together as a Hermitian matrix.
    bool is_matrix() const { return d_pitch == 1; }

private:
    void sum_channels(const float* const* rows);
    void load(const float* const* rows, std::int64_t from, int count);
    void sum_lags(const float* const* rows, const Eigen::ArrayXXcd* own);
    void copy(const float* row, std::int64_t from, int count, cfloat* to) const;
    void sum_in_lanes(const float* row);
    void add_seam(const float* const* rows, std::int64_t from);
    void sum_spectra(const float* const* rows);

    const int d_channels, d_lags;
    int d_pitch = 1;
    const std::int64_t d_window;
    const bool d_real;
    int d_run = 0; //!< samples summed at a time
    std::optional<circular_sums> d_blocks, d_seams;
    std::optional<fft> d_inverse;
    simd::buffer<cfloat> d_padded;
    simd::plane_buffer d_rows;
    std::vector<cdouble> d_sums;
};

} // namespace gr::covsense::kernel
