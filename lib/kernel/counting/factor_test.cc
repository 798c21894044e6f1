// SPDX-License-Identifier: GPL-3.0-or-later
#include "factor_test.h"

#include "../algebra/decompositions.h"

#include <boost/math/special_functions/gamma.hpp>

namespace gr::covsense::kernel {

namespace {
constexpr int most_rounds = 100;
}

factor_test::factor_test(int size, bool real)
    : d_size(size),
      d_real(real),
      d_solve(size),
      d_solve_half(size / 2),
      d_limits(size),
      d_noise(Eigen::ArrayXXf::Ones(size, size)),
      // Any columns will do that no array is blind to.
      d_start(Eigen::ArrayXf::LinSpaced(size * size, 1, size * size)
                  .square()
                  .sin()
                  .reshaped(size, size)
                  .cast<cfloat>()),
      d_images(size, size)
{
}

double factor_test::freedoms(int rank) const
{
    const double rest = d_size - rank;
    return d_real ? (rest * rest - d_size - rank) / 2 : rest * rest - d_size;
}

int factor_test::count(const cmatrix& correlation,
                       double snapshots,
                       double alpha,
                       int least,
                       int most,
                       double fewest_freedoms)
{
    if (std::exchange(d_alpha, alpha) != alpha)
        for (int rank = 0; freedoms(rank) > 0; ++rank)
            d_limits[rank] = 2 * boost::math::gamma_q_inv(freedoms(rank) / 2, alpha);
    d_bounds_known = false;
    int rank = least;
    while (rank < most && freedoms(rank) >= fewest_freedoms &&
           !fits(correlation, snapshots, rank))
        ++rank;
    return d_last_rank = rank;
}

// Two halves of the array share only the sources, so their canonical correlations past
// the rank are a misfit that no noise powers remove.
double factor_test::least_misfit(const cmatrix& correlation, int rank)
{
    const int half = d_size / 2, rest = d_size - half;
    if (rank >= half)
        return 0;
    if (std::exchange(d_bounds_known, true))
        return d_bounds.tail(half - rank).sum();
    d_bounds.setZero(half);
    d_first.compute(correlation.topLeftCorner(half, half));
    d_second.compute(correlation.bottomRightCorner(rest, rest));
    // Single precision is not to be trusted beside a source 30 dB over the noise.
    for (const auto* each : { &d_first, &d_second })
        if (each->info() != Eigen::Success ||
            each->matrixLLT().diagonal().real().minCoeff() < 0.03f)
            return 0;
    d_between = correlation.topRightCorner(half, rest);
    d_first.matrixL().solveInPlace(d_between);
    d_second.matrixU().solveInPlace<Eigen::OnTheRight>(d_between);
    d_canonical = d_between.lazyProduct(d_between.adjoint());
    d_bounds = -(1 - d_solve_half(d_canonical).min(0.999)).log();
    return d_bounds.tail(half - rank).sum();
}

// Subspace iteration. With the noise's level taken off, a few steps are enough.
void factor_test::follow_sources(int rank, float noise_level, int steps)
{
    auto sources = d_sources.leftCols(rank), images = d_images.leftCols(rank);
    for (int step = 0; step < steps; ++step) {
        for (int k = 0; k < rank; ++k) {
            auto next = images.col(k);
            next = d_scaled.lazyProduct(sources.col(k)) - noise_level * sources.col(k);
            for (int pass = 0; pass < 2; ++pass)
                for (int j = 0; j < k; ++j)
                    next -= sources.col(j).dot(next) * sources.col(j);
            sources.col(k) = next.normalized();
        }
    }
    images = d_scaled.lazyProduct(sources);
}

// The test is of the least misfit over the noise powers, so any powers that pass will do.
bool factor_test::fits(const cmatrix& correlation, double snapshots, int rank)
{
    const double bartlett = d_real
                                ? snapshots - (2 * d_size + 5) / 6.0 - 2 * rank / 3.0
                                : 2 * (snapshots - (d_size + 1) / 3.0 - 2 * rank / 3.0);
    const auto scale_by = [&](const Eigen::ArrayXf& noise) -> const cmatrix& {
        return scaled(correlation, noise.rsqrt(), d_scaled);
    };
    // The noise's level is free too, so the misfit is the sphericity of what is left.
    const auto misfit = [&](const Eigen::ArrayXd& values) {
        const auto rest = values.tail(d_size - rank).max(1e-9);
        return -bartlett * (rest / rest.mean()).log().sum();
    };
    const auto ruled_out = [&] {
        return bartlett * least_misfit(correlation, rank) > d_limits[rank];
    };
    // Whichever settled it in the last window is tried first.
    if (rank < d_last_rank && ruled_out())
        return false;
    if (misfit(d_solve(scale_by(d_noise.col(rank)))) <= d_limits[rank])
        return true;
    if (rank == 0 || ruled_out())
        return false;

    Eigen::ArrayXf noise = Eigen::ArrayXf::Ones(d_size);
    double before = HUGE_VAL;
    for (int round = 0; round < most_rounds; ++round) {
        const Eigen::ArrayXd& values = d_solve(scale_by(noise));
        const double now = misfit(values);
        if (now <= d_limits[rank]) {
            d_noise.col(rank) = noise;
            return true;
        }
        if (now - 30 * std::abs(before - now) > d_limits[rank])
            break;
        before = now;
        // Each channel's noise follows the power that the noise subspace leaves in it.
        if (round == 0)
            d_sources = d_start;
        follow_sources(rank, values.tail(d_size - rank).mean(), round == 0 ? 4 : 2);
        const auto sources = d_sources.leftCols(rank).array(),
                   images = d_images.leftCols(rank).array();
        const Eigen::ArrayXf seen = d_scaled.diagonal().real().array() -
                                    (images * sources.conjugate()).real().rowwise().sum();
        noise *= seen.max(1e-9f) / (1 - sources.abs2().rowwise().sum()).max(1e-6f);
        noise = (noise / noise.maxCoeff()).max(1e-4f);
    }
    return false;
}

} // namespace gr::covsense::kernel
