// SPDX-License-Identifier: GPL-3.0-or-later
#include "box_scan.h"

#include "../simd/cells.h"
#include "presence.h"

namespace gr::covsense::kernel {

namespace {

//! The mean at which \p dof values are worth a closer look, by Newton's method.
float notable_mean(float dof)
{
    const float needed = constants::convincing / dof;
    float excess = needed + std::sqrt(2 * needed);
    for (int round = 0; round < 8; ++round)
        excess -= (evidence_of(excess) - needed) * (1 + excess) / excess;
    return 1 + excess;
}

//! Among runs of this width that overlap by half.
span highest_run(const cells& values, int width)
{
    const int step = (width + 1) / 2;
    cells runs = values;
    int count = int(values.size());
    for (int length = 1; length < step; length *= 2) {
        count /= 2;
        for (int k = 0; k < count; ++k)
            runs[k] = runs[2 * k] + runs[2 * k + 1];
    }
    if (width > 1)
        simd::add_pairs(runs.data(), &runs[1], --count, runs.data());
    const float* const best =
        std::find(runs.data(), &runs[count - 1], runs.head(count).maxCoeff());
    const int low = int(best - runs.data()) * step;
    return { low, low + width };
}

} // namespace

box_scan::box_scan(const frame_grid& grid) : d_grid(grid), d_work(grid.bins)
{
    const int widths = std::ilogb(grid.bins) + 1;
    for (int frames = 1; frames <= grid.horizon(); frames *= 2) {
        const sums noise{ cells::Constant(grid.bins, frames),
                          cells::Constant(widths, HUGE_VALF) };
        level& added = d_levels.emplace_back(level{ noise, noise, noise, cells(widths) });
        for (int k = 0; k < widths; ++k)
            added.thresholds[k] = (frames << k) * notable_mean(grid.dof(frames, 1 << k));
    }
}

void box_scan::add(const Eigen::Ref<const cells>& frame)
{
    ++d_count;
    d_next = d_size = 0;
    // Level i has a new sum every 2^(i-1) frames.
    for (d_due = 0; d_due < int(d_levels.size()) && 2 * d_count % (1 << d_due) == 0;
         ++d_due) {
        level& at = d_levels[d_due];
        std::swap(at.earlier, at.previous);
        std::swap(at.previous, at.latest);
        at.latest.peaks = HUGE_VALF;
        if (d_due == 0)
            simd::copy(frame.data(), d_grid.bins, at.latest.bins.data());
        else
            simd::add_pairs(d_levels[d_due - 1].latest.bins.data(),
                            first_half(d_due).bins.data(),
                            d_grid.bins,
                            at.latest.bins.data());
    }
}

// A box holds no more than the highest of each of its halves, which in noise spares every
// second level the search.
bool box_scan::find_peaks(int index, float scale)
{
    level& at = d_levels[index];
    const auto exceeds = [&] { return (at.latest.peaks > scale * at.thresholds).any(); };
    if (index > 0) {
        at.latest.peaks = d_levels[index - 1].latest.peaks + first_half(index).peaks;
        if (!exceeds())
            return false;
    }
    simd::run_peaks(
        at.latest.bins.data(), d_grid.bins, d_work.data(), at.latest.peaks.data());
    return exceeds();
}

//! The gain flutters faster than the receiver model follows, and lifts every bin alike.
float box_scan::common_gain(const level& at, int frames, float flutter) const
{
    const float sum = level_of_parts(
        at.latest.bins.data(), d_grid.usable(), 0.4f, [](int) { return true; });
    return std::clamp(sum / frames, 1.f, flutter);
}

std::optional<box> box_scan::next(const leeway& allowed)
{
    for (; d_next < d_due; ++d_next, d_size = 0) {
        if (!find_peaks(d_next, 1 + allowed.margin))
            continue;
        const level& at = d_levels[d_next];
        const int frames = 1 << d_next;
        const float floor =
            common_gain(at, frames, allowed.flutter) * (1 + allowed.margin);
        for (; d_size < at.thresholds.size(); ++d_size)
            if (at.latest.peaks[d_size] > floor * at.thresholds[d_size])
                return box{ highest_run(at.latest.bins, 1 << d_size), frames, floor };
    }
    return {};
}

void box_scan::correct(span bins, const cells& change)
{
    for (int k = 0; k < d_due; ++k) {
        sums& latest = d_levels[k].latest;
        bins.of(latest.bins) = (bins.of(latest.bins) + change).max(0);
        latest.peaks = HUGE_VALF;
    }
}

void box_scan::clear(span bins)
{
    int frames = 1;
    for (level& each : d_levels) {
        for (sums* held : { &each.latest, &each.previous, &each.earlier }) {
            bins.of(held->bins) = frames;
            held->peaks = HUGE_VALF;
        }
        frames *= 2;
    }
}

} // namespace gr::covsense::kernel
