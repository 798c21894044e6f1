// SPDX-License-Identifier: GPL-3.0-or-later
#include "passband.h"

#include "../spectrum/spectrum.h"

#include <optional>

namespace gr::covsense::kernel {

using namespace constants;

namespace {

float db(float ratio) { return 10 * std::log10(ratio); }

float range_of(const cells& values) { return values.maxCoeff() - values.minCoeff(); }

//! The level at each distance from 0 Hz, on whichever side it is lower.
cells folded(const cells& level)
{
    const int half = int(level.size()) / 2;
    return level.tail(half).min(level.segment(1, half).reverse());
}

/*!
 * The floor at the foot of a cliff: a fall within a few bins, as only a signal made by an
 * FFT has. A sharp filter has one too, but it is deeper, and goes on falling.
 */
std::optional<passband> foot_of_cliff(const cells& power,
                                      const cells& outline,
                                      float frames,
                                      const frame_grid& grid,
                                      float scatter)
{
    constexpr int side = 4, apart = 2, foot = 16;
    if (grid.bins < frame_length / 2 || frames < 4)
        return {};
    const cells level = folded(in_db(power));
    const float summit = outline.maxCoeff();
    const auto is_level_from = [&](int d) {
        const int length = int(level.size()) * 4 / 5 - d;
        return 4 * length > level.size() &&
               range_of(outline.segment(d, length)) < 3 * ripple_db + scatter;
    };
    float highest = ripple_db + db(gamma_quantile(grid.dof(frames, side), 8));
    std::optional<passband> found;
    for (int d = foot + side; d < level.size() - foot - side; ++d) {
        const auto before = [&](int gap) {
            return level.segment(d - gap - side, side).mean();
        };
        const auto after = [&](int gap) { return level.segment(d + gap, side).mean(); };
        // Another signal may stand on this one, further in.
        const float top =
            span{ d - grid.bins / 8, d }.within({ 0, d }).of(outline).maxCoeff();
        const float fall = before(apart) - after(apart), depth = top - after(foot);
        const float sharp = std::max(0.7f * (before(foot) - after(foot)), depth / 3);
        const bool is_floor =
            (depth < filter_depth_db - shelf_step_db &&
             summit - after(foot) < filter_depth_db + shelf_step_db) ||
            (before(apart) > summit - shelf_step_db && is_level_from(d + foot));
        if (fall > std::max(highest, std::min(sharp, frame_leakage_db)) &&
            depth > shelf_step_db && is_floor) {
            found = { after(foot), d + foot, true };
            highest = fall;
        }
    }
    return found;
}

} // namespace

passband
find_passband(const cells& power, float frames, const frame_grid& grid, bool any_shelf)
{
    const cells plain =
        without_peaks(smoothed(power, grid.bins_in(0.02 / std::sqrt(frames), 3)),
                      grid.bins_in(0.025, 2 * grid.line_width()));
    const int width = grid.bins_in(0.03 / std::sqrt(std::min(frames, 16.f)));
    const cells level = folded(in_db(smoothed(plain, width)));
    const float scatter = 4 * db(gamma_quantile(grid.dof(frames, 2 * width), 1));
    int peak = 0;
    const float top = level.maxCoeff(&peak);

    passband best{ top, peak };
    for (int d = peak; d < level.size(); d += grid.bins_in(0.004)) {
        const int length =
            std::min<int>(std::max(grid.bins_in(0.03, 2), d * 3 / 10), level.size() - d);
        const auto shelf = level.segment(d, length);
        const float mean = shelf.mean(), depth = top - mean;
        if (length < grid.bins_in(0.02) || mean >= best.level_db ||
            range_of(shelf) > ripple_db + scatter + steepest_tilt_db * length / grid.bins)
            continue;
        // Far under a shelf that a signal stands on, there is only a filter's stopband.
        if (best.level_db < top - shelf_step_db && best.level_db - mean > filter_depth_db)
            continue;
        if (any_shelf || (d <= narrowest_passband * grid.bins && depth < filter_depth_db))
            best = { mean, d };
    }
    // Side lobes leave no shelf, but what has fallen this far so near 0 Hz is no
    // passband.
    const int narrowest = int(narrowest_passband * grid.bins);
    if (const float beside = level.segment(narrowest * 9 / 10, narrowest / 10 + 1).mean();
        beside < best.level_db - shelf_step_db - steepest_tilt_db * narrowest_passband &&
        level.minCoeff() > top - filter_depth_db)
        best = { beside, narrowest };
    // A signal may be wider than a passband has to be, and even end within its roll-off.
    if (const auto foot = foot_of_cliff(power, level, frames, grid, scatter)) {
        if (foot->level_db < best.level_db - shelf_step_db)
            best = *foot;
        best.under_cliff = foot->level_db < best.level_db + shelf_step_db;
    }
    while (best.reach < level.size() && level[best.reach] > best.level_db - shelf_step_db)
        ++best.reach;
    return best;
}

} // namespace gr::covsense::kernel
