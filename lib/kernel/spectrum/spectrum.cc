// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectrum.h"

namespace gr::covsense::kernel {

double cell_grid::taper(int lag) const
{
    const double x = double(lag) / lags;
    return (1 - x) * std::cos(pi * x) + std::sin(pi * x) / pi;
}

spectrum_estimator::spectrum_estimator(const cell_grid& grid)
    : d_taper(grid.lags), d_fft(grid.per_cycle), d_size(grid.size())
{
    // Doubling stands for the negative lags; alternating signs put 0 Hz in the middle.
    for (int k = 0; k < grid.lags; ++k)
        d_taper[k] = grid.taper(k) * (k ? 2 : 1) * (k % 2 && !grid.real ? -1 : 1);
    (*this)(Eigen::ArrayXXcf::Ones(grid.lags, 1), d_dc_line);
}

void spectrum_estimator::operator()(const Eigen::ArrayXXcf& autocorrelation, cells& out)
{
    Eigen::Map<Eigen::ArrayXcf> in(d_fft.in(), d_taper.size());
    in = 0;
    for (const auto& channel : autocorrelation.colwise())
        in += channel * (1 / (channel[0].real() * autocorrelation.cols()));
    in *= d_taper;
    out = Eigen::Map<const Eigen::ArrayXcf>(d_fft.run(), d_size).real();
    out = out.max(1e-6f);
}

namespace {
template <class Reduce>
cells sliding(const cells& values, int width, Reduce reduce)
{
    const int size = int(values.size()), half = std::min(width, size - 1) / 2;
    cells wrapped(size + 2 * half);
    wrapped << values.tail(half), values, values.head(half);
    cells out = wrapped.head(size);
    for (int shift = 1; shift <= 2 * half; ++shift)
        out = reduce(out, wrapped.segment(shift, size));
    return out;
}
} // namespace

cells smoothed(const cells& values, int width)
{
    const cells sums =
        sliding(values, width, [](const auto& a, const auto& b) { return a + b; });
    return sums * (values.sum() / sums.sum());
}

cells without_peaks(const cells& values, int width)
{
    const cells lowest =
        sliding(values, width, [](const auto& a, const auto& b) { return a.min(b); });
    return sliding(lowest, width, [](const auto& a, const auto& b) { return a.max(b); });
}

} // namespace gr::covsense::kernel
