// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../algebra/fft.h"
#include "../covariance/moments.h"

namespace gr::covsense::kernel {

//! The frequency cells of a lag sequence: -1/2 to 1/2, or 0 to 1/2 for real samples.
struct cell_grid {
    cell_grid(int lags, bool real)
        : lags(lags), real(real), per_cycle(power_of_two_from(2 * std::max(lags, 8)))
    {
    }

    int size() const { return real ? per_cycle / 2 : per_cycle; }
    int dc() const { return real ? 0 : per_cycle / 2; }
    double frequency(double cell) const { return (cell - dc()) / per_cycle; }
    //! The standard deviation, in cells, to which a pure tone is smeared.
    double blur() const { return per_cycle / (2.0 * lags); }
    //! The odd number of cells that a tone spans.
    int spur_width() const;
    //! Bohman's lag window: its spectrum is never negative, and leaks below -46 dB.
    double taper(int lag) const;

    int lags;
    bool real;
    int per_cycle;
};

//! Turns autocorrelations into a smooth power spectrum with a mean of 1.
class spectrum_estimator
{
public:
    explicit spectrum_estimator(const cell_grid& grid);

    //! Channels count equally, whatever their gains.
    void operator()(const Eigen::ArrayXXcf& autocorrelation, cells& out);

    //! The spectrum of a pure tone at 0 Hz.
    const cells& dc_line() const { return d_dc_line; }

private:
    Eigen::ArrayXf d_taper;
    fft d_fft;
    cells d_dc_line;
    const int d_size;
};

//! The mean over \p width cells centred on each cell. \p width is odd.
cells smoothed(const cells& values, int width);

//! Removes the peaks that are narrower than \p width cells, which is odd.
cells without_peaks(const cells& values, int width);

} // namespace gr::covsense::kernel
