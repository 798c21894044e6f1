// SPDX-License-Identifier: GPL-3.0-or-later
#include "band_scan.h"

#include "../simd/cells.h"

namespace gr::covsense::kernel {

band_scan::band_scan(const cell_grid& grid, double samples)
    : d_running(2 * grid.size() + 1)
{
    // 1, 2, 4, 6, 8, 12, 16, ... cells, up to three quarters of the band.
    const int size = grid.size();
    for (int width = 1; width < size; width *= 2) {
        d_widths.push_back(width);
        if (width >= 4)
            d_widths.push_back(width * 3 / 2);
    }
    for (auto* each :
         { &d_share, &d_variance, &d_penalty, &d_inside, &d_outside, &d_root })
        each->resize(d_widths.size());

    const double per_cell = samples * size / grid.per_cycle; // real samples count half
    for (std::size_t w = 0; w < d_widths.size(); ++w) {
        const int width = d_widths[w];
        double variance = 0;
        for (int k = 1; k < grid.lags; ++k) {
            const double angle = pi * k / size;
            const double box =
                k % size ? std::sin(angle * width) / (width * std::sin(angle)) : 1;
            const double real_box =
                std::sin(angle * width / 2) / (width * std::sin(angle / 2));
            const double gain = grid.taper(k) * (grid.real ? real_box : box);
            variance += (grid.real ? 1 : 2) * gain * gain / per_cell;
        }
        d_share[w] = float(width) / size;
        d_variance[w] = std::max(1e-20, variance / std::pow(1 - d_share[w], 2));
        d_penalty[w] = std::log(size / std::hypot(width, 3 * grid.blur()) + 1);
    }
}

float band_scan::highest(const cells& ratio, scatter spread)
{
    // Running sums of deviations from the mean, twice round, keep single precision
    // enough.
    const int size = int(ratio.size());
    const float mean = ratio.mean(), scale = 1 / mean;
    float sum = d_running[0] = 0;
    for (int f = 0; f < size; ++f)
        d_running[f + 1] = sum += (ratio[f] - mean) * scale;
    d_running.tail(size) = d_running.segment(1, size) + sum;

    for (std::size_t w = 0; w < d_widths.size(); ++w)
        d_inside[w] =
            simd::largest_difference(&d_running[d_widths[w]], d_running.data(), size);
    d_inside = (1 + d_inside / (d_share * size)).max(1e-6f);
    d_outside = ((1 - d_share * d_inside) / (1 - d_share)).max(1e-6f);

    // Inside over outside is F-distributed; Paulson's cube roots make that normal.
    const Eigen::ArrayXf& root = d_root = ((d_inside / d_outside).log() / 3).exp();
    const auto above =
        d_variance / 9 * (spread.window * (1 - d_share) + spread.reference * d_share);
    const auto below =
        d_variance / 9 * (spread.window * d_share + spread.reference * (1 - d_share));
    const auto lead = (root - 1 - below * root + above).max(0);
    return (lead.square() / (2 * (below * root.square() + above)) - d_penalty).maxCoeff();
}

} // namespace gr::covsense::kernel
