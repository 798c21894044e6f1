// SPDX-License-Identifier: GPL-3.0-or-later
#include "subband_learner.h"

#include "../noise/suspicion.h"
#include "../spectrum/standing.h"
#include "leakage.h"

#include <numeric>

namespace gr::covsense::kernel {

namespace {
//! A change of gain by more than this factor is a step.
constexpr float jump = 1.25f;
constexpr int floor_cells = 128;

//! With an even number of subbands, the band starts in the middle of the first.
int first_bin(const Eigen::ArrayXXf& bins)
{
    return bins.cols() % 2 ? 0 : bins.rows() / 2;
}

cells in_band_order(const Eigen::ArrayXXf& bins)
{
    cells band(bins.size());
    std::rotate_copy(bins.data(),
                     bins.data() + first_bin(bins),
                     bins.data() + bins.size(),
                     band.data());
    return band;
}
} // namespace

subband_learner::subband_learner(int subbands, float variance, float bin_variance)
    : surprise(subbands),
      power(subbands),
      noise(subbands),
      standing(subbands),
      d_variance(variance),
      d_strong(std::pow(1 + 1.7f * std::sqrt(bin_variance), 3)),
      d_floor(subbands),
      d_count(subbands),
      d_suspicion(subbands),
      d_outdated(subbands)
{
}

void subband_learner::update(const Eigen::ArrayXXf& bins)
{
    if (d_windows++ == 0)
        begin(bins);
    if (d_floor_is_stale || d_windows % 16 == 0 || d_windows < 16)
        find_floor();
    compare(bins);
    follow_gain(bins);
    if (d_gain_step >= jump)
        d_settles_at = d_windows + 3;
    // What leaks, and so which bins count, depends on the gain.
    if (std::abs(std::log(d_gain_step)) > 0.1f)
        compare(bins);
    find_outdated(bins);
    for (int k = 0; k < power.size(); ++k)
        judge_and_learn(k, bins);
    d_last_rise = d_ratio / d_gain;
}

void subband_learner::begin(const Eigen::ArrayXXf& bins)
{
    d_gain = bins.mean();
    d_background = (bins / d_gain).max(1e-12f);
    d_count = d_suspicion = cells::Zero(power.size());
    d_settles_at = 0;
    d_last_rise = cells::Ones(power.size());
    d_learned_at = cells::Constant(power.size(), d_gain);
    standing = false;
}

void subband_learner::find_floor()
{
    d_floor_is_stale = false;
    // From the bins, since a few subbands would not show the gaps beside a signal.
    const cells band = in_band_order(d_background);
    const int rows = int(d_background.rows()), size = int(band.size());
    const int start = first_bin(d_background);
    const int width = std::max({ 1, size / floor_cells, std::min(rows, size / 32) });
    cells few(floor_cells);
    for (int f = 0; f < floor_cells; ++f) {
        const int first = ((2 * f + 1) * size / floor_cells - width + 1) / 2;
        few[f] = band.segment(std::clamp(first, 0, size - width), width).mean();
    }

    // What is left without the peaks follows the roll-off, unless a signal is wide.
    const cells line = passband_floor(few);
    few = without_peaks(few, floor_cells * 3 / 8 | 1);
    // One that is off centre tilts the line up towards itself.
    if ((few > 2 * line).segment(floor_cells / 4, floor_cells / 2).any())
        few = few.min(line).min(
            2 * line.segment(floor_cells / 8, floor_cells * 3 / 4).minCoeff());

    const int step = std::clamp(size / floor_cells, 1, rows / 2);
    for (int k = 0; k < power.size(); ++k) {
        float sum = 0, count = 0;
        for (int bin = k * rows + step / 2; bin < (k + 1) * rows; bin += step, ++count)
            sum +=
                few[(2 * ((bin - start + size) % size) + 1) * floor_cells / (2 * size)];
        d_floor[k] = sum / count;
    }
}

void subband_learner::compare(const Eigen::ArrayXXf& bins)
{
    mask_leakage(bins, d_gain * d_floor, d_strong, d_kept);
    // A subband that is leaked into throughout cannot be called free, so it counts whole.
    for (auto kept : d_kept.colwise())
        if (kept.sum() == 0)
            kept = 1;
    d_share = d_kept.colwise().mean();
    power = (bins * d_kept).colwise().mean().transpose() / d_share;
    d_expected = (d_background * d_kept).colwise().mean().transpose() / d_share;
    d_ratio = power / d_expected;
}

//! A signal can raise most subbands, to \p middle, but not all bins evenly as a gain
//! does.
bool subband_learner::rose_unevenly(const Eigen::ArrayXXf& bins, float middle) const
{
    Eigen::ArrayXf rises = (bins / d_background / d_gain).reshaped();
    const auto quantile = [&](int parts) {
        const auto at = rises.begin() + (rises.size() - 1) / parts;
        std::nth_element(rises.begin(), at, rises.end());
        return *at;
    };
    const float chance = std::pow(d_strong, 1.5f), least = quantile(16);
    if (bins.cols() < 8 && rises.maxCoeff() > chance * quantile(4))
        return true;
    // Leakage lifts the gaps beside a strong signal. A gain, too, lifts the roll-off less
    // than the rest where that is the ADC's noise, but not by this much less.
    return middle > least * (least < 2 || bins.size() <= 32 ? chance : 30);
}

//! Where standing signals leave few subbands to go by, a gain must raise them too.
bool subband_learner::standing_stayed(float middle) const
{
    return 2 * standing.count() >= standing.size() &&
           2 * (standing && (d_ratio / d_gain).log().abs() < std::log(middle) / 2)
                       .count() >
               standing.count();
}

//! Whether what fell was only a standing signal's leakage: other bins did not.
bool subband_learner::leakage_ended(const Eigen::ArrayXXf& bins) const
{
    const bool signal_fell =
        (standing && d_expected > 30 * d_expected.minCoeff() && d_ratio < d_gain / 2)
            .any();
    const auto rises = bins / d_background / d_gain;
    return signal_fell &&
           8 * (rises < d_strong && rises * d_strong > 1).count() > bins.size();
}

void subband_learner::follow_gain(const Eigen::ArrayXXf& bins)
{
    // A step inside a window takes two, and its first part may have lifted some less.
    const cells lag = d_last_rise.max(settled() ? 1 : 0).min(1);
    const auto gather = [&](float most_suspicion) {
        for (int k = 0; k < power.size(); ++k)
            if (!standing[k] && d_suspicion[k] < most_suspicion)
                d_sorted.push_back(d_ratio[k] / d_gain / lag[k]);
    };
    d_gain_step = 1;
    d_sorted.clear();
    gather(suspicion::enough);
    if (d_sorted.empty())
        gather(HUGE_VALF);
    if (d_sorted.empty())
        return;

    const auto first = d_sorted.begin(), median = first + (d_sorted.size() - 1) / 2;
    const int few = std::max<int>(1, d_sorted.size() / 8);
    std::nth_element(first, median, d_sorted.end());
    std::nth_element(first, first + few - 1, median + 1);
    const float middle = *std::max_element(first, median + 1);
    const float lowest = std::accumulate(first, first + few, 0.f) / few;
    const float sigma = std::sqrt(d_variance * (1 + 1 / std::max(1.f, d_count.mean())));
    // If some subbands have stayed where they were, it is a wide signal that raised the
    // rest.
    const bool wide_signal =
        middle > 1 + 3 * sigma &&
        (lowest < 1 + sigma * (0.5f + 2 / std::sqrt(few)) || standing_stayed(middle) ||
         rose_unevenly(bins.rowwise() / lag.transpose(), middle));
    const bool same_gain = wide_signal || (middle * d_strong < 1 && leakage_ended(bins));
    const float centre = same_gain ? 1 : middle, reach = std::pow(1 + sigma, 3.f);
    float sum = 0, count = 0;
    for (const float ratio : d_sorted)
        if (ratio < centre * reach && ratio > centre / reach)
            sum += ratio, ++count;
    if (count == 0)
        return;
    // Few subbands measure it poorly, so short of a jump it is averaged over windows.
    const float found = sum / count;
    const bool jumped =
        std::abs(std::log(found)) > (count < 4 ? 6 : 4) * sigma / std::sqrt(count);
    d_gain_step = 1 + (found - 1) * (jumped ? 1 : std::clamp(count / 32, 0.1f, 1.f));
    d_gain *= d_gain_step;
}

/*!
 * If the gain falls and leaves quiet subbands behind, the ADC's noise has filled in the
 * roll-off, or what fell was a signal that had passed for noise. Either way the shape
 * that was learned is wrong, and the subbands that hold no more than noise learn it
 * afresh.
 */
void subband_learner::find_outdated(const Eigen::ArrayXXf& bins)
{
    d_outdated = false;
    if (d_gain_step > 1 / jump)
        return;
    const cells rise = d_ratio / d_gain;
    const float chance = 1 + 4 * std::sqrt(d_variance);
    // Both show at both ends of the band, unlike a weak signal that starts just now.
    const cells rises = in_band_order(bins / d_background / d_gain);
    const int end = std::max<int>(1, rises.size() / 32);
    if (std::min(rises.head(end).mean(), rises.tail(end).mean()) < std::sqrt(chance))
        return;
    const auto was_free = d_suspicion < 2 * suspicion::enough;
    const auto followed = (was_free && !standing && rise < jump) || rise < 0.5f;
    d_noise_ceiling = 1.5f * followed.select(power, 0).maxCoeff();
    const auto quiet = power < d_noise_ceiling;
    // A gain that only returns to where a subband learned it has changed nothing.
    d_outdated = d_learned_at > jump * d_gain &&
                 (was_free || rise > chance * chance * d_last_rise);
    if ((d_outdated && quiet && rise > chance * chance).any()) // all, and spurs as well
        d_outdated = d_outdated && (quiet || d_ratio < chance * d_learned_at);
    else
        d_outdated = d_outdated && quiet && rise > std::sqrt(chance);
}

void subband_learner::judge_and_learn(int k, const Eigen::ArrayXXf& bins)
{
    // The ratio is F-distributed; Paulson's cube root makes that normal.
    const float own = d_variance / d_share[k] / 9, count = std::max(1.f, d_count[k]);
    const float past = own / (count < suspicion::memory ? count : 2 * count);
    const float root = std::cbrt(d_ratio[k] / d_gain);
    const float z = ((1 - past) * root - (1 - own)) / std::sqrt(past * root * root + own);
    surprise[k] =
        z > 10 ? suspicion::certain : -std::log(std::erfc(z / std::sqrt(2.f)) / 2);

    const float height = d_expected[k] / d_floor[k], now = power[k] / d_gain / d_floor[k];
    // A signal that splatter swamps for a moment has not left.
    const bool left = standing[k]
                          ? now < std::sqrt(height) && d_gain_step < jump
                          : z < -5 && d_suspicion[k] < suspicion::enough && settled();
    const bool restart = left || d_outdated[k];
    if (restart) {
        d_count[k] = d_suspicion[k] = surprise[k] = 0;
        d_floor_is_stale = true;
    }
    const float margin =
        standing[k] && !restart ? 0.9f : std::exp(15 * std::sqrt(restart ? own : past));
    const bool is_new_floor = d_outdated[k] && power[k] < d_noise_ceiling;
    standing[k] = !is_new_floor && (restart ? now : height) > 2 * margin;
    noise[k] = d_gain * (standing[k] ? d_floor[k] : d_expected[k]);

    d_suspicion[k] = standing[k] ? 0 : suspicion::after(d_suspicion[k], surprise[k], 1);
    const bool learnable = standing[k] || suspicion::allows_learning(
                                              d_suspicion[k], surprise[k], d_count[k]);
    if (restart || (learnable && settled()))
        learn(k, bins);
    if (standing[k])
        surprise[k] = suspicion::certain;
}

void subband_learner::learn(int k, const Eigen::ArrayXXf& bins)
{
    d_learned_at[k] = d_gain;
    d_count[k] = std::min<float>(d_count[k] + 1, suspicion::memory);
    const float weight = 1 / d_count[k];
    const auto kept = d_kept.col(k);
    auto background = d_background.col(k);
    if (d_count[k] < suspicion::warm_up) {
        // Bins that are leaked into from the first must not expect that once it has gone.
        // Nor is this a difference, which would lose what is 70 dB under the old value.
        const float most = 1.2f * std::max(power[k], d_gain * d_floor[k]);
        background =
            background * (1 - weight) +
            (kept > 0).select(bins.col(k), bins.col(k).min(most)) * (weight / d_gain);
    } else {
        background += (bins.col(k) / d_gain - background) * kept * weight;
    }
    background = background.max(1e-12f);
}

} // namespace gr::covsense::kernel
