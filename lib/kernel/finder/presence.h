// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/frames.h"

namespace gr::covsense::kernel {

/*!
 * \brief The log-likelihood that a cell holds a signal of a known level, and not noise.
 *
 * Every edge, in time or frequency, is where the running sum of this peaks. A strong
 * signal is compared with what lies \p range under it, so that its own ringing and skirts
 * do not count as the signal.
 */
struct presence {
    //! \p excess is the signal's power over the noise's.
    presence(float excess, float range)
    {
        const float on = 1 + std::max(excess, 1e-3f), off = std::max(1.f, on / range);
        slope = 1 / off - 1 / on;
        threshold = std::log(on / off) / slope - 1;
    }

    //! Nats for each independent value, from its excess over the noise.
    float operator()(float excess) const { return slope * (excess - threshold); }

    //! Whether \p seen speaks for such a signal, as far as that is known without a
    //! logarithm: the threshold is under the geometric mean of the two levels.
    static bool is_plain(float seen, float excess, float range)
    {
        const float on = 1 + std::max(excess, 1e-3f);
        return seen > 0 && (1 + seen) * (1 + seen) > on * std::max(1.f, on / range);
    }

    float slope, threshold;
};

//! Nats for each independent value of a signal with this excess: its divergence from
//! noise.
inline float evidence_of(float excess)
{
    return excess > 0 ? excess - std::log1p(excess) : 0;
}

/*!
 * \brief How many of \p most steps a signal extends, when each gives nats(step).
 *
 * It looks across a gap until that is both convincing and over \p bridge steps long.
 */
template <class Nats>
int extent_of(int most, int bridge, Nats nats)
{
    float sum = 0;
    int extent = 0;
    for (int step = 0; step < most; ++step) {
        sum += nats(step);
        if (sum > 0) {
            sum = 0;
            extent = step + 1;
        } else if (sum < -constants::convincing && step - extent >= bridge) {
            break;
        }
    }
    return extent;
}

//! The part of \p within whose values of nats(index) have the largest sum.
template <class Nats>
span best_run(span within, Nats nats)
{
    span best = within;
    float sum = 0, most = -HUGE_VALF;
    for (int at = within.low, low = at; at < within.high; ++at) {
        if (sum <= 0) {
            sum = 0;
            low = at;
        }
        sum += nats(at);
        if (sum > most) {
            most = sum;
            best = { low, at + 1 };
        }
    }
    return best;
}

//! The mean of the bins seen, unless a carrier raises it so far over their median that
//! its sidebands would drop out.
template <class Seen>
float level_of(const cells& excess, const Seen& seen, span band)
{
    constexpr float least = 3;
    const cells own = band.of(seen).select(band.of(excess), 0);
    const float count = std::max<float>(1, band.of(seen).count()),
                mean = own.sum() / count;
    // Counting is quicker than finding the median, which seldom matters.
    if (mean <= least || (own > mean / constants::capture_ratio).count() > count / 2 + 1)
        return mean;
    const float median = quantile_of(own, 1 - count / band.width() / 2);
    return std::min(mean, std::max(least, constants::capture_ratio * median));
}

/*!
 * \brief The band of a signal that is known to lie in \p band.
 *
 * \p excess is the mean over \p frames frames. Where \p seen is false another signal
 * covers it, and it counts neither way.
 */
template <class Seen>
span fit_band(const cells& excess,
              const Seen& seen,
              span band,
              span limits,
              float frames,
              const frame_grid& grid)
{
    const float dof = grid.dof(frames, grid.bins) / grid.bins;
    for (int round = 0; round < 3; ++round) {
        const span before = band;
        const presence present(level_of(excess, seen, band), constants::band_range);
        const auto nats = [&](int f) { return seen[f] ? dof * present(excess[f]) : 0; };
        band = best_run(band, nats);
        const auto extent = [&](int from, int side, int most) {
            int covered = 0;
            return extent_of(most, std::max(1, band.width() / 8), [&](int k) {
                // It does not reach across a signal that is wider than itself.
                covered = seen[from + side * k] ? 0 : covered + 1;
                return covered > band.width() + k - covered ? -HUGE_VALF
                                                            : nats(from + side * k);
            });
        };
        band = { band.low - extent(band.low - 1, -1, band.low - limits.low),
                 band.high + extent(band.high, 1, limits.high - band.high) };
        if (band.low == before.low && band.high == before.high)
            break;
    }
    return band;
}

} // namespace gr::covsense::kernel
