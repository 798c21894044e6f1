// SPDX-License-Identifier: GPL-3.0-or-later
#include "describe.h"

#include <numeric>

namespace gr::covsense::kernel {

float floor_level(const cells& ratio, float cell_variance)
{
    const float headroom = 1 + std::max(0.1f, 2.5f * std::sqrt(cell_variance));
    float level = ratio.mean();
    for (int round = 0; round < 12; ++round) {
        const float ceiling = level * headroom, before = level;
        float sum = 0, count = 0;
        for (const float value : ratio) {
            sum += value <= ceiling ? value : 0;
            count += value <= ceiling;
        }
        level = sum / count;
        if (level > 0.98f * before)
            break;
    }
    // A signal over most of the band would pass for the floor itself.
    return std::min(level, 4 * smoothed(ratio, ratio.size() / 16 | 1).minCoeff());
}

namespace {

//! Where to cut the circle of frequencies: the middle of the longest run of empty cells.
int widest_gap(const cells& excess)
{
    const int size = int(excess.size());
    int longest = 0, end = 0, run = 0;
    for (int f = 0; f < 2 * size; ++f) {
        run = excess[f % size] > 0 ? 0 : run + 1;
        if (run > longest)
            longest = run, end = f;
    }
    return (end - longest / 2) % size;
}

} // namespace

extent signal_extent(const cells& spectrum,
                     const cells& noise,
                     const cell_grid& grid,
                     band_scan& scan,
                     scatter spread)
{
    const int size = grid.size();
    const band best = scan.highest(spectrum / noise, spread);
    if (best.evidence < 5)
        return { grid.frequency(size / 2), double(size) / grid.per_cycle };

    cells excess = spectrum - noise;
    const float doubt = 4.5f * std::sqrt(scan.cell_variance() * spread.total());
    excess = (excess > (doubt * noise).max(0.02f * excess.maxCoeff())).select(excess, 0);
    double centre = best.first + (best.width - 1) / 2.0, width = best.width;
    // A weak, wide signal shows in no single cell, and is as wide as the scan found it.
    if ((excess / noise).sum() > 0.5f * (best.inside - best.outside) * best.width) {
        // A band that straddles the ends is likelier than two signals, one at each end.
        const int cut =
            grid.real || excess[0] * excess[size - 1] == 0 ? 0 : widest_gap(excess);
        std::rotate(excess.begin(), excess.begin() + cut, excess.end());
        std::vector<double> below(size + 1);
        std::partial_sum(excess.begin(), excess.end(), below.begin() + 1);
        const auto quantile = [&](double share) {
            const double power = share * below.back();
            const auto above = std::lower_bound(below.begin(), below.end(), power);
            return cut + (above - below.begin()) - 0.5 -
                   (*above - power) / (*above - above[-1]);
        };
        const double low = quantile(0.02), high = quantile(0.98),
                     tone = 4.1 * grid.blur();
        width = std::sqrt(std::max(0.0, (high - low) * (high - low) - tone * tone));
        // Within a few cells, the median places a tone better than its two skirts do.
        centre = width < tone ? quantile(0.5) : (low + high) / 2;
    }
    return { grid.frequency(centre >= size ? centre - size : centre),
             width / grid.per_cycle };
}

} // namespace gr::covsense::kernel
