// SPDX-License-Identifier: GPL-3.0-or-later
#include "eigenvalue_rules.h"

namespace gr::covsense::kernel {

namespace {

struct location {
    double centre, scale;
};

location edge(double a, double b)
{
    const double sum = std::sqrt(a) + std::sqrt(b);
    return { sum * sum, sum * std::cbrt(1 / std::sqrt(a) + 1 / std::sqrt(b)) };
}

//! Of a Wishart matrix's largest eigenvalue; El Karoui's (2006) for complex data.
location largest_eigenvalue(double n, double q, bool real)
{
    if (real)
        return edge(n - 0.5, q - 0.5);
    const location one = edge(n - 0.5, q + 0.5), two = edge(n + 0.5, q - 0.5);
    const double w1 = 1 / std::sqrt(one.scale), w2 = 1 / std::sqrt(two.scale);
    const double g = one.centre / two.centre * w1 / w2;
    return { (w1 + w2) / (w1 / one.centre + w2 / two.centre),
             (1 + g) / (1 / one.scale + g / two.scale) };
}

} // namespace

double noise_variance(const Eigen::ArrayXd& values, double snapshots, int rank)
{
    const double rest = values.size() - rank,
                 tail = values.tail(values.size() - rank).sum();
    double variance = tail / (rest * (1 - rank / snapshots));
    for (int round = 0; round < 30 && rank > 0; ++round) {
        // What each source's eigenvalue has taken from the noise is given back.
        double taken = 0;
        for (const double value : values.head(rank)) {
            const double b = value + variance * (1 - rest / snapshots);
            const double discriminant = b * b - 4 * value * variance;
            if (discriminant < 0)
                return variance;
            taken += std::max(0.0, value - (b + std::sqrt(discriminant)) / 2);
        }
        const double next = (tail + taken) / rest;
        if (std::abs(next - variance) < 1e-5 * variance)
            break;
        variance = next;
    }
    return variance;
}

int kritchman_nadler(
    const Eigen::ArrayXd& values, double snapshots, bool real, double quantile, int most)
{
    for (int rank = 1; rank <= most; ++rank) {
        const location noise = largest_eigenvalue(snapshots, values.size() - rank, real);
        if (snapshots * values[rank - 1] <= noise_variance(values, snapshots, rank) *
                                                (noise.centre + quantile * noise.scale))
            return rank - 1;
    }
    return most;
}

int information_criterion(
    const Eigen::ArrayXd& values, double snapshots, bool real, double penalty, int most)
{
    const int size = int(values.size());
    double sum = 0, log_sum = 0, lowest = HUGE_VAL;
    int best = 0;
    for (int rank = size - 1; rank >= 0; --rank) {
        sum += values[rank];
        log_sum += std::log(values[rank]);
        const double rest = size - rank,
                     misfit = snapshots * (rest * std::log(sum / rest) - log_sum);
        // For real data both the likelihood and the number of parameters are about
        // halved.
        const double score = misfit + penalty * rank * (2 * size - rank + real);
        if (rank <= most && score <= lowest)
            lowest = score, best = rank;
    }
    return best;
}

} // namespace gr::covsense::kernel
