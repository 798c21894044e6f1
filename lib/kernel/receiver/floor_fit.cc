// SPDX-License-Identifier: GPL-3.0-or-later
#include "floor_fit.h"

#include "../spectrum/spectrum.h"
#include "passband.h"

#include <numeric>

namespace gr::covsense::kernel {

namespace {

using namespace constants;

//! Standard deviations that chance is not expected to reach anywhere in a fit.
constexpr float unlikely = 4.7f;

//! The dB by which a mean of so many frames, each of \p dof values, is out at \p z.
cells chance_db(const cells& frames, float dof, float z)
{
    // Whole bands have the same number.
    cells levels(frames.size());
    for (int f = 0; f < frames.size(); ++f)
        levels[f] = f > 0 && frames[f] == frames[f - 1]
                        ? levels[f - 1]
                        : 10 * std::log10(gamma_quantile(frames[f] * dof, z));
    return levels;
}

//! The dB for each bin that a tilt may add inward from the \p edge of a hump. A tilt, or
//! a passband's dome, goes on falling over the bins \p beyond.
float tilt_from(const cells& level, int edge, span beyond)
{
    const int bins = int(level.size());
    const float steepest = steepest_tilt_db / bins;
    beyond = beyond.within({ 0, bins });
    if (beyond.width() < bins / 16)
        return steepest;
    const float fall = std::max(0.f, level[edge] - beyond.of(level).minCoeff());
    return std::min(steepest, 2 * fall / beyond.width());
}

//! Whether a run has more to \p spare than a tilt gives, from both its ends. A passband's
//! edge makes one end of a tilt steep too.
bool rises_steeply(const cells& level, const cells& spare, span run)
{
    const span around = run.widened(run.width() / 2);
    const cells tilt =
        cells::LinSpaced(run.width(), 0, run.width() - 1) *
        std::max(tilt_from(level, run.low, { around.low, run.low }),
                 tilt_from(level, run.high - 1, { run.high, around.high }));
    return (run.low == 0 || (spare > tilt).any()) &&
           (run.high == level.size() || (spare > tilt.reverse()).any()) &&
           (spare > 0).any();
}

//! Each band's usual level, from a row of \p levels for each frame.
Eigen::ArrayXXf shape_of(const Eigen::ArrayXXf& levels)
{
    Eigen::ArrayXXf shape(1, levels.cols());
    for (int b = 0; b < levels.cols(); ++b)
        shape(0, b) = std::max(1e-37f, quantile_of(cells(levels.col(b)), 0.3f));
    return shape;
}

//! Each band's lowest level in any frame, but for what the gain may have taken. The gain
//! moves all of a passband, which is more than half of the bands.
cells lowest_levels(const Eigen::ArrayXXf& levels)
{
    const Eigen::ArrayXXf shape = shape_of(levels);
    cells lowest = cells::Constant(levels.cols(), HUGE_VALF);
    for (int t = 0; t < levels.rows(); ++t) {
        const float gain =
            quantile_of(cells(levels.row(t) / shape), 1.9f * narrowest_passband);
        lowest = lowest.min(levels.row(t).transpose() / std::clamp(gain, 1e-30f, 1.f));
    }
    return lowest;
}

/*!
 * An AGC lowers the floor under a strong signal, and takes its time to raise it again. So
 * frames are left out whose floor is lower than that of those well clear of such signals.
 */
std::vector<int> undimmed_frames(const Eigen::ArrayXXf& levels)
{
    constexpr int recovery = 64;
    const int count = int(levels.rows());
    cells crest(count), floor(count);
    const Eigen::ArrayXXf shape = shape_of(levels);
    for (int t = 0; t < count; ++t) {
        crest[t] = levels.row(t).mean() /
                   std::max(1e-37f, quantile_of(cells(levels.row(t)), 0.7f));
        floor[t] = quantile_of(cells(levels.row(t) / shape), 0.3f);
    }
    const float strong = 2 * quantile_of(crest, 0.05f);
    std::vector<int> calm;
    for (const int after : { recovery, 1, 0 }) {
        calm.clear();
        for (int t = 0, last = -recovery - 1; t < count; ++t) {
            last = crest[t] > strong || (t + 1 < count && after && crest[t + 1] > strong)
                       ? t
                       : last;
            if (t - last > after)
                calm.push_back(t);
        }
        if (int(calm.size()) >= std::max(4, count / 16))
            break;
    }
    const float lowest =
        calm.empty() ? 0
                     : quantile_of(cells(floor(calm)), 0.15f) / std::sqrt(gain_flutter);
    std::vector<int> kept, loud;
    for (int t = 0; t < count; ++t)
        if (crest[t] > strong)
            loud.push_back(t);
    // A peak that is as high in the calm frames never left. Something wide came beside
    // it.
    const cells peaks = levels.rowwise().maxCoeff();
    if (!calm.empty() && !loud.empty() &&
        quantile_of(cells(peaks(loud)), 0.5f) <
            2 * quantile_of(cells(peaks(calm)), 0.5f)) {
        kept.resize(count);
        std::iota(kept.begin(), kept.end(), 0);
        return kept;
    }
    // The signal's own spread can make up for the dimming in most of the band.
    cells change = cells::Ones(levels.cols());
    for (int b = 0; b < levels.cols() && !calm.empty() && loud.size() >= batch_frames;
         ++b)
        change[b] = quantile_of(cells(levels.col(b)(loud)), 0.5f) /
                    std::max(1e-37f, quantile_of(cells(levels.col(b)(calm)), 0.5f));
    const bool dims = quantile_of(change, 0.1f) * gain_flutter < 1;
    for (int t = 0; t < count; ++t)
        if ((floor[t] >= lowest && !(dims && crest[t] > strong)) ||
            std::binary_search(calm.begin(), calm.end(), t))
            kept.push_back(t);
    return kept;
}

} // namespace

mean_spectrum quiet_mean(const frame_ring& frames,
                         const std::vector<std::int64_t>& given,
                         const frame_grid& grid)
{
    // A band has to be quiet for this share of the time to show its floor.
    constexpr float quiet_share = 0.15f;
    const int width = std::max(1, grid.bins / 64), bands = grid.bins / width;
    Eigen::ArrayXXf all(given.size(), bands);
    for (int t = 0; t < all.rows(); ++t)
        all.row(t) = frames[given[t]].reshaped(grid.bins / bands, bands).colwise().mean();
    const std::vector<int> calm = undimmed_frames(all);
    const int count = int(calm.size());
    const Eigen::ArrayXXf levels = all(calm, Eigen::seqN(0, bands));

    const cells glimpses = lowest_levels(levels);
    Eigen::ArrayXXf kept = Eigen::ArrayXXf::Ones(bands, count);
    for (int b = 0; b < bands; ++b) {
        std::vector<cells> means;
        float floor = HUGE_VALF;
        for (int length = 1; 2 * length <= count; length *= 4) {
            const int blocks = count / length, rank = int(quiet_share * blocks);
            means.emplace_back(levels.col(b)
                                   .head(blocks * length)
                                   .reshaped(length, blocks)
                                   .colwise()
                                   .mean());
            // The logistic curve stands in for the normal, and two deviations for chance.
            const float z = std::log((rank + 1.f) / (blocks - rank)) / 1.7f;
            floor = std::min(floor,
                             quantile_of(means.back(), rank / (blocks - 1.f)) /
                                 gamma_quantile(grid.dof(length, width),
                                                z - 2 / std::sqrt(rank + 1.f)));
        }
        // Noise never falls so far, so one gap in a signal is enough.
        if (floor * gamma_quantile(grid.dof(1, width), -unlikely) >
            capture_ratio * glimpses[b])
            floor = glimpses[b];
        int length = 1;
        for (const cells& mean : means) {
            const float ceiling =
                std::max(mean.minCoeff(),
                         1.05f * floor * gamma_quantile(grid.dof(length, width), 3.5f));
            for (int k = 0; k < mean.size(); ++k)
                if (mean[k] > ceiling)
                    kept.row(b).segment(k * length, length) = 0;
            length *= 4;
        }
        if (kept.row(b).sum() == 0)
            kept.row(b) =
                (levels.col(b) <= quantile_of(cells(levels.col(b)), quiet_share))
                    .cast<float>();
    }

    mean_spectrum mean{ cells::Zero(grid.bins), cells(grid.bins) };
    for (int t = 0; t < count; ++t)
        for (int b = 0; b < bands; ++b)
            if (kept(b, t) > 0)
                mean.power.segment(b * width, width) +=
                    frames[given[calm[t]]].segment(b * width, width);
    for (int b = 0; b < bands; ++b)
        mean.frames.segment(b * width, width) = kept.row(b).sum();
    mean.power /= mean.frames;
    return mean;
}

floor_fit fit_floor(const mean_spectrum& spectrum,
                    const frame_grid& grid,
                    float ripple,
                    bool no_passband)
{
    const passband band = find_passband(
        spectrum.power, quantile_of(spectrum.frames, 0.5f), grid, no_passband);
    floor_fit fit{
        spectrum.power, decltype(fit.covered)::Zero(grid.bins), {}, from_db(band.level_db)
    };

    // Neither a stopband's ripple nor the notch of a DC blocker makes a hump.
    cells left = spectrum.power.max(stopband * fit.passband_level);
    const span middle = span{ grid.dc(), grid.dc() + 1 }.widened(
        std::min(band.reach / 2, grid.bins / 16));
    middle.of(left) = middle.of(left).max(fit.passband_level / from_db(ripple / 2));
    const span needed_for_passband =
        span{ grid.dc(), grid.dc() + 1 }.widened(band.reach * 7 / 10);

    // Narrow humps go first, so that each is measured against what it stands on.
    for (int width = grid.line_width();;
         width = std::min(width * 3 / 2 + 1, grid.bins * 19 / 20) | 1) {
        const bool narrow = width < 2 * grid.line_width();
        const int smoothing = narrow ? 1 : std::min(width / 4, grid.bins / 32) | 1;
        const cells level = in_db(smoothed(left, smoothing));
        const cells base = without_peaks(level, width), rise = level - base;
        const auto chance = [&](float z) {
            return chance_db(spectrum.frames, grid.dof(1, smoothing) / grid.smear, z);
        };
        const cells shortfall = -chance(-1.5f),
                    needed = ripple + shortfall + chance(unlikely);
        each_run(rise > shortfall / 2 + ripple / 6, [&](span run) {
            // The passband is a hump too, once nothing stands on it any more.
            if (run.shared(needed_for_passband) == needed_for_passband.width() &&
                !narrow && !no_passband &&
                !(band.under_cliff && quantile_of(cells(needed_for_passband.of(level)),
                                                  0.5f) > band.level_db + 2 * ripple))
                return;
            // What is left under a signal that was taken away is that signal's foot.
            const bool is_foot = 2 * run.of(fit.covered).count() > run.width() &&
                                 (run.of(rise) > run.of(shortfall) + ripple / 3).any();
            if (!is_foot && !rises_steeply(level, run.of(rise) - run.of(needed), run))
                return;
            run.of(left) = (run.of(base) + run.of(shortfall) * 0.7f)
                               .unaryExpr(&from_db)
                               .min(run.of(level).unaryExpr(&from_db));
            run.of(fit.floor) = run.of(left);
            if (narrow && !run.of(fit.covered).any())
                fit.peaks.push_back(run);
            run.of(fit.covered) = true;
        });
        if (width >= grid.bins * 19 / 20)
            break;
    }
    // A peak in the middle of a hump is its carrier, or just its top.
    each_run(fit.covered, [&](span run) {
        const auto tops = [&](span peak) {
            const auto over = [&](span bins) {
                bins = bins.within(run);
                return bins.width() > 0
                           ? (bins.of(spectrum.power) - bins.of(fit.floor)).sum()
                           : 0;
            };
            const float wings =
                2 * std::min(over({ run.low, peak.low }), over({ peak.high, run.high }));
            if (run.width() <= 2 * grid.line_width() + 1)
                return peak.shared(run) > 0;
            return std::abs(grid.frequency(peak.centre())) > offset_zone &&
                   run.width() > peak.width() + 2 &&
                   std::abs(run.centre() - peak.centre()) < 1 + run.width() / 8 &&
                   wings > over(peak) / 4 && 4 * wings > over(run) - over(peak) &&
                   wings > measurable_line / 2 * peak.of(fit.floor).mean();
        };
        fit.peaks.erase(std::remove_if(fit.peaks.begin(), fit.peaks.end(), tops),
                        fit.peaks.end());
        if (run.width() <= 2 * grid.line_width() + 1)
            fit.peaks.push_back(run);
    });
    return fit;
}

cells broad_part(const cells& ratio, float frames, const frame_grid& grid)
{
    const int smoothing = grid.bins_in(1. / 32, 3);
    return without_peaks(smoothed(ratio, smoothing), grid.bins_in(1. / 4)) /
           gamma_quantile(grid.dof(frames, smoothing), -1.5f);
}

} // namespace gr::covsense::kernel
