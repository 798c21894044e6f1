// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "spectrum.h"

namespace gr::covsense::kernel {

//! How much more a spectrum ratio scatters than one window of white noise does.
struct scatter {
    float window = 1;    //!< the window's own variance, as a multiple
    float reference = 0; //!< that of what it is divided by, likewise

    float total() const { return window + reference; }
};

//! Finds the band, of any position and width, that stands highest over the rest.
class band_scan
{
public:
    //! \p samples is the number of independent samples behind a spectrum.
    band_scan(const cell_grid& grid, double samples);

    //! Near -ln(p): its z^2 / 2, less the log of the number of bands of its width.
    float highest(const cells& ratio, scatter spread);

    //! The relative variance of one cell.
    float cell_variance() const { return d_variance[0]; }

private:
    std::vector<int> d_widths;
    Eigen::ArrayXf d_share, d_variance, d_penalty; //!< by width
    Eigen::ArrayXf d_inside, d_outside, d_root;
    Eigen::ArrayXf d_running;
};

} // namespace gr::covsense::kernel
