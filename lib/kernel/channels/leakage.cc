// SPDX-License-Identifier: GPL-3.0-or-later
#include "leakage.h"

namespace gr::covsense::kernel {

namespace {
//! A bound on what a Hann frame spreads from a bin to one this far away.
float spread(int distance)
{
    const float squared = float(distance) * distance;
    return distance == 1   ? 1
           : distance == 2 ? 0.08f
                           : 2.5f / (squared * squared * squared);
}
} // namespace

void mask_leakage(const Eigen::ArrayXXf& power,
                  const cells& floor,
                  float strong,
                  Eigen::ArrayXXf& kept)
{
    const int per_subband = int(power.rows()), bins = int(power.size()),
              reach = std::min(128, bins / 2);
    constexpr float harmless = 0.05f;
    Eigen::ArrayXXf& leak = kept;
    leak.setZero(power.rows(), power.cols());
    bool any = false;
    for (int k = 0; k < power.cols(); ++k) {
        if (power.col(k).maxCoeff() <= strong * floor[k])
            continue;
        any = true;
        for (int i = 0; i < per_subband; ++i) {
            const float excess =
                power(i, k) > strong * floor[k] ? power(i, k) - floor[k] : 0;
            for (const int side : { -1, 1 })
                for (int distance = side < 0 ? i + 1 : per_subband - i;
                     distance <= reach &&
                     excess * spread(distance) > harmless * floor[k] / 4;
                     ++distance) {
                    // Only downhill, or a tone between two subbands would mask both.
                    const int to = (k * per_subband + i + side * distance + bins) % bins;
                    if (power(to) < power(i, k))
                        leak(to) += excess * spread(distance);
                }
        }
    }
    if (!any) {
        kept.setOnes();
        return;
    }
    for (int k = 0; k < power.cols(); ++k)
        kept.col(k) = (leak.col(k) < harmless * floor[k] ||
                       power.col(k) > strong * floor[k] + 3 * leak.col(k))
                          .cast<float>();
}

} // namespace gr::covsense::kernel
