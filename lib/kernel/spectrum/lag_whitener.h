// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/background.h"

namespace gr::covsense::kernel {

/*!
 * \brief A window's first lags, with the receiver's gain and noise shape taken out.
 *
 * It divides spectrum by spectrum. Unlike a matrix root, that moves no power between
 * frequencies, so the lags of unlike receivers add up.
 */
class lag_whitener
{
public:
    //! The spectrum's lags, whose taper must leave most of the last one that is wanted.
    static int lags_needed(int lags) { return lags ? power_of_two_from(4 * lags) : 0; }

    lag_whitener(const cell_grid& grid, int lags);

    //! Writes lags 1 and up, over lag 0. Returns the share of the window's samples that
    //! white noise would need for as little scatter.
    float operator()(const observation& window, const background& noise, cfloat* out);

private:
    const cell_grid d_grid;
    fft d_fft;
    Eigen::ArrayXf d_gains; //!< by lag, which undo the taper and the centring
    cells d_ratio, d_weights;
};

} // namespace gr::covsense::kernel
