// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../covariance/moments.h"

#include <vector>

namespace gr::covsense::kernel {

//! An array's spatial covariance in the whole band, and in overlapping parts of it.
class array_bands
{
public:
    //! The lags worth their cost, which grows with the square of the channels.
    static int lags_for(int channels)
    {
        return channels == 1 || channels > 16 ? 1 : channels > 8 ? 4 : 8;
    }

    struct part {
        float variance; //!< of its estimate, as a multiple of the whole band's
        int siblings;   //!< how many parts there are of its width
    };

    explicit array_bands(const moment_layout& layout);

    //! The whole band comes first.
    const std::vector<part>& parts() const { return d_parts; }
    void measure(const cmatrix& covariance, float scale);
    Eigen::Map<const cmatrix> matrix(int part) const
    {
        return { &d_matrices(part, 0), d_channels, d_channels };
    }

private:
    int d_channels, d_lags;
    std::vector<part> d_parts;
    cmatrix d_templates;          //!< (part, lag)
    cmatrix d_by_lag, d_matrices; //!< (lag or part, pair of channels)
};

} // namespace gr::covsense::kernel
