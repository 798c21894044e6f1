// SPDX-License-Identifier: GPL-3.0-or-later
#include "lag_whitener.h"

namespace gr::covsense::kernel {

lag_whitener::lag_whitener(const cell_grid& grid, int lags)
    : d_grid(grid), d_fft(grid.size()), d_gains(lags)
{
    for (int k = 0; k < lags; ++k)
        d_gains[k] = (k % 2 ? -1 : 1) / grid.taper(k);
}

float lag_whitener::operator()(const observation& window,
                               const background& noise,
                               cfloat* out)
{
    if (noise.passed.size())
        d_weights = noise.passed;
    else
        d_weights.setOnes(d_grid.size());
    d_ratio = window.spectrum / noise.spectrum;
    d_ratio = (d_ratio * (d_weights.sum() / (d_ratio * d_weights).sum()) - 1) * d_weights;
    // Where a stopband is left out, the rest is scaled up to the same scatter.
    const float scale = 1 / (d_grid.size() * std::sqrt(d_weights.square().mean()));
    Eigen::Map<Eigen::ArrayXcf>(d_fft.in(), d_grid.size()).real() = d_ratio;
    const cfloat* const lags = d_fft.run();
    for (int k = 1; k < d_gains.size(); ++k) {
        const cfloat lag = std::conj(lags[k]) * (d_gains[k] * scale);
        const float power = lag.real() * lag.real() + lag.imag() * lag.imag();
        out[k - 1] = power > 1 ? lag / std::sqrt(power) : lag;
    }
    return 1 / (window.variance + noise.variance);
}

} // namespace gr::covsense::kernel
