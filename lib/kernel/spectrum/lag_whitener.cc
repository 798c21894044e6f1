// SPDX-License-Identifier: GPL-3.0-or-later
#include "lag_whitener.h"

namespace gr::covsense::kernel {

float lag_whitener::operator()(const observation& window,
                               const background& noise,
                               cfloat* out)
{
    d_weights = noise.passed.size() ? noise.passed : cells::Ones(d_grid.size());
    d_ratio = window.spectrum / noise.spectrum;
    d_ratio = (d_ratio * (d_weights.sum() / (d_ratio * d_weights).sum()) - 1) * d_weights;
    // Where a stopband is left out, the rest is scaled up to the same scatter.
    d_ratio /= d_grid.size() * std::sqrt(d_weights.square().mean());
    Eigen::Map<Eigen::ArrayXcf>(d_fft.in(), d_grid.size()) = d_ratio.cast<cfloat>();
    const cfloat* const lags = d_fft.run();
    for (int k = 1; k < d_lags; ++k) {
        const cfloat lag = std::conj(lags[k]) * float((k % 2 ? -1 : 1) / d_grid.taper(k));
        out[k - 1] = lag / std::max(1.f, std::abs(lag));
    }
    return 1 / (window.variance + noise.variance);
}

} // namespace gr::covsense::kernel
