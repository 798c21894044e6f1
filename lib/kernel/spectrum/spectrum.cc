// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectrum.h"

#include "../simd/cells.h"

namespace gr::covsense::kernel {

double cell_grid::taper(int lag) const
{
    const double x = double(lag) / lags;
    return (1 - x) * std::cos(pi * x) + std::sin(pi * x) / pi;
}

int cell_grid::spur_width() const { return int(7 * blur()) | 1; }

spectrum_estimator::spectrum_estimator(const cell_grid& grid)
    : d_taper(2 * grid.lags), d_fft(grid.per_cycle), d_size(grid.size())
{
    // Doubling stands for the negative lags; alternating signs put 0 Hz in the middle.
    for (int k = 0; k < grid.lags; ++k)
        d_taper[2 * k] = d_taper[2 * k + 1] =
            grid.taper(k) * (k ? 2 : 1) * (k % 2 && !grid.real ? -1 : 1);
    (*this)(Eigen::ArrayXXcf::Ones(grid.lags, 1), d_dc_line);
}

void spectrum_estimator::operator()(const Eigen::ArrayXXcf& autocorrelation, cells& out)
{
    Eigen::Map<Eigen::ArrayXcf> in(d_fft.in(), d_taper.size() / 2);
    in = autocorrelation.col(0) * (1 / autocorrelation(0, 0).real());
    for (int c = 1; c < autocorrelation.cols(); ++c)
        in += autocorrelation.col(c) * (1 / autocorrelation(0, c).real());
    floats_of(in) *= d_taper * (1.f / autocorrelation.cols());
    out = Eigen::Map<const Eigen::ArrayXcf>(d_fft.run(), d_size).real();
    out = out.max(1e-6f);
}

namespace {

//! The values with \p margin more at each end, mirrored.
cells mirrored(const cells& values, int margin)
{
    cells out(values.size() + 2 * margin);
    out << values.head(margin).reverse(), values, values.tail(margin).reverse();
    return out;
}

//! The least or greatest of each \p width cells, in log2(width) passes.
template <class Extreme>
cells sliding(const cells& values, int width, Extreme extreme)
{
    cells spans = mirrored(values, width / 2);
    for (int covered = 1; covered < width;) {
        const int shift = std::min(covered, width - covered);
        covered += shift;
        const int count = int(spans.size()) - covered + 1;
        spans.head(count) = extreme(spans.head(count), spans.segment(shift, count));
    }
    return spans.head(values.size());
}

} // namespace

cells smoothed(const cells& values, int width)
{
    // Sums of 1, 2, 4... values, one for each bit of the width. A running sum would lose
    // what is small beside a peak.
    const int size = int(values.size());
    cells runs = mirrored(values, width / 2), longer(runs.size()), sums = runs.head(size);
    for (int length = 2, done = 1; done < width; length *= 2) {
        simd::add_pairs(
            runs.data(), &runs[length / 2], runs.size() - length + 1, longer.data());
        runs.swap(longer);
        if (width & length) {
            simd::add_pairs(sums.data(), &runs[done], size, sums.data());
            done += length;
        }
    }
    return sums * (1.f / width);
}

cells without_peaks(const cells& values, int width)
{
    width = std::min(width, int(values.size()) - 1);
    const cells lowest =
        sliding(values, width, [](const auto& a, const auto& b) { return a.min(b); });
    return sliding(lowest, width, [](const auto& a, const auto& b) { return a.max(b); });
}

} // namespace gr::covsense::kernel
