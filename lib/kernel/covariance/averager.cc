// SPDX-License-Identifier: GPL-3.0-or-later
#include "averager.h"

namespace gr::covsense::kernel {

averaging::averaging(const geometry& shape)
    : d_forgetting(shape.forgetting), d_segments(shape.segments)
{
    span = d_forgetting > 0 ? std::int64_t(std::ceil(-7 / std::log(d_forgetting)))
                            : d_segments;
    // The weight of the newest windows, up to an age.
    const auto newest = [&](std::int64_t count) {
        return count <= 0         ? 0
               : d_forgetting > 0 ? 1 - std::pow(d_forgetting, count)
                                  : std::min(1.0, double(count) / d_segments);
    };
    // Of each hop's snapshots, a remainder lies in one more window than the rest.
    const std::int64_t snapshots = shape.snapshots(), hop = shape.step();
    const std::int64_t depth = snapshots / hop, remainder = snapshots % hop;
    if (span > 1) {
        second = third = 0;
        for (std::int64_t age = 1; age <= span + depth + 1; ++age)
            for (const int extra : { 0, 1 }) {
                const double weight = newest(age) - newest(age - depth - extra);
                const double share =
                    double(extra ? remainder : hop - remainder) / snapshots;
                second += share * weight * weight;
                third += share * weight * weight * weight;
            }
    }
    samples = snapshots / second;
    fresh = std::min(1.0, hop / samples);
}

double averaging::equivalent_windows(double windows) const
{
    if (d_forgetting == 0)
        return std::min<double>(windows, d_segments);
    const double left = std::pow(d_forgetting, windows);
    return (1 + d_forgetting) / (1 - d_forgetting) * (1 - left) / (1 + left);
}

float averaging::variance_after(std::int64_t windows) const
{
    if (windows >= span)
        return 1;
    const double progress =
        (equivalent_windows(windows) - 1) / (equivalent_windows(HUGE_VAL) - 1);
    return 1 / (second + (1 - second) * progress);
}

void averager::reset()
{
    d_weight = 0;
    d_older.clear();
    d_newer.clear();
}

void averager::operator()(moments& window)
{
    if ((d_forgetting == 0 && d_segments == 1) || !window.finite())
        return;
    if (d_forgetting > 0) {
        d_weight = d_forgetting * d_weight + 1;
        if (d_weight > 1)
            window.mix(1 / d_weight, 1 - 1 / d_weight, d_mean);
        d_mean = window;
        return;
    }
    // Two stacks give a sliding sum with no subtraction, so a loud window leaves no
    // residue.
    if (d_older.size() + d_newer.size() == d_segments) {
        if (d_older.empty()) {
            d_older.swap(d_newer);
            for (std::size_t k = d_older.size() - 1; k > 0; --k)
                d_older[k - 1].mix(1, 1, d_older[k]);
        }
        d_older.pop_front();
    }
    d_newer.push_back(window);
    if (d_newer.size() > 1)
        window.mix(1, 1, d_mean);
    d_mean = window;
    const float share = 1.f / (d_older.size() + d_newer.size());
    window.mix(
        share, d_older.empty() ? 0 : share, d_older.empty() ? d_mean : d_older.front());
}

} // namespace gr::covsense::kernel
