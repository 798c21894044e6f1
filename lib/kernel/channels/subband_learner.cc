// SPDX-License-Identifier: GPL-3.0-or-later
#include "subband_learner.h"

#include "../noise/suspicion.h"
#include "../spectrum/standing.h"
#include "leakage.h"

#include <numeric>

namespace gr::covsense::kernel {

subband_learner::subband_learner(int subbands, float variance, float bin_variance)
    : surprise(subbands),
      power(subbands),
      noise(subbands),
      standing(subbands),
      d_variance(variance),
      d_strong(std::pow(1 + 1.7f * std::sqrt(bin_variance), 3)),
      d_floor(subbands),
      d_count(subbands),
      d_suspicion(subbands)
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
    // What leaks, and so which bins count, depends on the gain.
    if (std::abs(std::log(d_gain_step)) > 0.1f)
        compare(bins);
    for (int k = 0; k < power.size(); ++k)
        judge_and_learn(k, bins);
}

void subband_learner::begin(const Eigen::ArrayXXf& bins)
{
    d_gain = bins.mean();
    d_background = (bins / d_gain).max(1e-12f);
    d_count = d_suspicion = cells::Zero(power.size());
    standing = false;
}

void subband_learner::find_floor()
{
    d_floor_is_stale = false;
    const cells levels = d_background.colwise().mean();
    const int size = int(levels.size());
    if (size < 8) { // the first subband straddles the rolled-off ends
        d_floor = levels.tail(size > 2 ? size - 1 : size).minCoeff();
        return;
    }
    constexpr int coarse = 128;
    cells few(coarse);
    for (int f = 0; f < coarse; ++f)
        few[f] = levels.segment(f * size / coarse, std::max(1, size / coarse)).mean();
    few = floor_beneath_signal(few);
    for (int k = 0; k < size; ++k)
        d_floor[k] = few[(2 * k + 1) * coarse / (2 * size)];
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

//! One tone can raise most of a few subbands, but not evenly, as a gain does.
bool subband_learner::rose_unevenly(const Eigen::ArrayXXf& bins) const
{
    if (bins.cols() >= 8)
        return false;
    Eigen::ArrayXf ratios = (bins / d_background).reshaped();
    const auto quartile = ratios.begin() + (ratios.size() - 1) / 4;
    std::nth_element(ratios.begin(), quartile, ratios.end());
    return ratios.maxCoeff() > std::pow(d_strong, 1.5f) * *quartile;
}

void subband_learner::follow_gain(const Eigen::ArrayXXf& bins)
{
    const auto gather = [&](float most_suspicion) {
        for (int k = 0; k < power.size(); ++k)
            if (!standing[k] && d_suspicion[k] < most_suspicion)
                d_sorted.push_back(d_ratio[k] / d_gain);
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
        (lowest < 1 + sigma * (0.5f + 2 / std::sqrt(few)) || rose_unevenly(bins));
    const float centre = wide_signal ? 1 : middle, reach = std::pow(1 + sigma, 3.f);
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

//! When the gain falls, the ADC's noise fills in the roll-off, smoothly and at both ends.
bool subband_learner::moved_with_floor(int k) const
{
    const int size = int(power.size()), mirror = (size / 2 * 2 - k) % size;
    const float rise = d_ratio[k] / d_gain, depth = d_floor.maxCoeff() / d_floor[k];
    return d_gain_step < 0.8f && depth > 1.1f &&
           rise < 1.2f * std::min(depth, 1 / d_gain_step) &&
           d_ratio[mirror] / d_gain > std::sqrt(rise);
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
    const bool left = standing[k] ? now < std::sqrt(height) : z < -5;
    const bool restart =
        left || (surprise[k] > 3 && d_suspicion[k] == 0 && moved_with_floor(k));
    if (restart) {
        d_count[k] = d_suspicion[k] = surprise[k] = 0;
        d_floor_is_stale = true;
    }
    const float margin =
        standing[k] && !restart ? 0.9f : std::exp(15 * std::sqrt(restart ? own : past));
    standing[k] = (restart ? now : height) > 2 * margin;
    noise[k] = d_gain * (standing[k] ? d_floor[k] : d_expected[k]);

    d_suspicion[k] = standing[k] ? 0 : suspicion::after(d_suspicion[k], surprise[k], 1);
    if (standing[k] ||
        suspicion::allows_learning(d_suspicion[k], surprise[k], d_count[k])) {
        d_count[k] = std::min<float>(d_count[k] + 1, suspicion::memory);
        auto background = d_background.col(k);
        background +=
            (bins.col(k) / d_gain - background) * d_kept.col(k).max(restart) / d_count[k];
        background = background.max(1e-12f);
    }
    if (standing[k])
        surprise[k] = suspicion::certain;
}

} // namespace gr::covsense::kernel
