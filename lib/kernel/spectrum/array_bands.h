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

    //! The parts of one width.
    struct family {
        int first, count;
        float variance; //!< of their estimates, as a multiple of the whole band's
        Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> templates;
    };

    explicit array_bands(const moment_layout& layout);

    //! The whole band comes first.
    const std::vector<family>& families() const { return d_families; }
    int parts() const { return d_parts; }
    void measure(const cmatrix& covariance, float scale);
    Eigen::Map<const cmatrix> matrix(int part) const
    {
        return { &d_matrices(part, 0), d_channels, d_channels };
    }

private:
    int d_channels, d_lags, d_parts = 0;
    std::vector<family> d_families;
    cmatrix d_by_lag, d_matrices; //!< (lag or part, pair of channels)
};

} // namespace gr::covsense::kernel
