// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../covariance/correlator.h"

#include <gnuradio/covsense/kernel/geometry.h>

namespace gr::covsense::kernel {

/*!
 * \brief Measures how many samples of an array's noise are worth one independent sample.
 *
 * It listens in the direction with the least power, so that sources do not count.
 */
class colour_meter
{
public:
    explicit colour_meter(const geometry& shape);

    //! Looks at every window at first, then at one in sixteen.
    void update(const float* const* rows, const cmatrix& covariance);
    void forget() { d_windows = d_looks = 0; }
    double inflation() const { return std::max(1.0, d_inflation); }

private:
    const bool d_real;
    const int d_length, d_lags;
    correlator d_correlate;
    Eigen::ArrayXcf d_beam;
    std::int64_t d_windows = 0;
    int d_looks = 0;
    double d_inflation = 1;
};

} // namespace gr::covsense::kernel
