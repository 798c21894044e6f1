// SPDX-License-Identifier: GPL-3.0-or-later
#include "standing.h"

namespace gr::covsense::kernel {

namespace {

//! Receivers are flat to within about 2 dB over this much of the band on either side.
constexpr float passband = 0.36f;
constexpr int most_cells = 128;

//! At most most_cells cells, less what the high end of a tilted floor smears into the
//! low.
cells coarse(const cells& spectrum)
{
    const int group = std::max(1, int(spectrum.size()) / most_cells);
    cells few =
        spectrum.reshaped(group, spectrum.size() / group).colwise().mean().transpose();
    const int end = std::min(4, int(few.size()) / 8);
    const float first = few[end], last = few[few.size() - 1 - end];
    auto low_end = few.segment(first < last ? 0 : few.size() - end, end);
    low_end -= (low_end - std::min(first, last)).max(0).min(std::abs(first - last));
    return few;
}

cells positions(int size) { return cells::LinSpaced(size, -0.5f, 0.5f - 1.f / size); }

//! Smooth enough that a comb of spurs becomes a floor.
cells outline(const cells& spectrum)
{
    const cells few = coarse(spectrum);
    return smoothed(smoothed(few, few.size() / 8 | 1), few.size() / 16 | 1);
}

cells floor_under(const cells& smooth, int size)
{
    const int edge = int(std::ceil((0.5f - passband) * smooth.size()));
    const int count = int(smooth.size()) - 2 * edge + 1;
    const cells heights = smooth.segment(edge, count).log();
    const cells where = positions(smooth.size()).segment(edge, count);
    // Tilts of up to 20 dB across the band. The height at the centre is concave in the
    // tilt.
    const auto height = [&](float tilt) { return (heights - tilt * where).minCoeff(); };
    float tilt = 0;
    for (float step = 2.4f; step > 0.03f; step /= 2)
        tilt += height(tilt + 0.01f) > height(tilt) ? step : -step;
    return (height(tilt) + tilt * positions(size)).exp();
}

} // namespace

cells passband_floor(const cells& spectrum)
{
    return floor_under(outline(spectrum), spectrum.size());
}

cells floor_beneath_signal(const cells& spectrum)
{
    // What is left without the signal follows the roll-off, unless the signal is wide.
    const cells line = passband_floor(spectrum);
    const cells rest = without_peaks(spectrum, spectrum.size() * 3 / 8 | 1);
    return rest.maxCoeff() > 2 * line.maxCoeff() ? rest.min(line) : rest;
}

bool stands_above_floor(const cells& spectrum, double samples)
{
    // Real noise reached 0.41, with a comb of spurs; a signal as strong as the noise
    // gives 1.
    const cells smooth = outline(spectrum);
    const cells ceiling = 1.3f * floor_under(smooth, smooth.size());
    const double excess = (smooth - ceiling).max(0).sum() / smooth.min(ceiling).sum();
    return excess > 0.6 + 2 / std::sqrt(samples) + 80 / samples;
}

bool has_cliff(const cells& spectrum, const cell_grid& grid, double samples)
{
    const cells few = coarse(spectrum);
    const int size = int(few.size());
    const int spur = std::max(7, grid.spur_width() * size / grid.size()) | 1;
    if (spur > size / 8)
        return false;
    const cells body = without_peaks(few, spur).log();
    const cells rise = body.tail(size - spur) - body.head(size - spur);
    // Near the ends only a rise towards the end counts, since roll-off falls that way.
    const int edge = int((0.5f - passband) * size);
    const float steepest = std::max(rise.tail(size - spur - edge).maxCoeff(),
                                    -rise.head(size - spur - edge).minCoeff());
    return steepest > std::log(2.0) + 5 * std::sqrt(size / 3.0 / samples);
}

} // namespace gr::covsense::kernel
