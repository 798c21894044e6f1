// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"
#include "../types.h"

#include <gnuradio/covsense/kernel/counter.h>

#include <Eigen/Eigenvalues>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/airy.hpp>
#include <boost/math/tools/toms748_solve.hpp>

#include <mutex>

namespace gr::covsense::kernel {

namespace {

//! ln P(TW > s), from the Fredholm determinant of the Airy kernel (Bornemann, 2010).
double log_tail(double s, bool real)
{
    constexpr int nodes = 60;
    constexpr double half_range = 9;
    using rule = boost::math::quadrature::gauss<double, nodes>;
    using in_double =
        boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const auto x = [](int i) {
        return half_range * (1 + (i % 2 ? -1 : 1) * rule::abscissa()[i / 2]);
    };
    const auto w = [](int i) { return half_range * rule::weights()[i / 2]; };

    Eigen::MatrixXd kernel = Eigen::MatrixXd::Zero(nodes, nodes);
    for (int i = 0; i < nodes; ++i)
        for (int j = 0; j <= i; ++j)
            kernel(i, j) = std::sqrt(w(i) * w(j)) *
                           boost::math::airy_ai(s + x(i) + x(j), in_double());
    const Eigen::ArrayXd values =
        Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(kernel, Eigen::EigenvaluesOnly)
            .eigenvalues();
    return std::log(-std::expm1((-values.pow(real ? 1 : 2)).log1p().sum()));
}

} // namespace

double tracy_widom_quantile(double alpha, bool real)
{
    require(alpha >= 1e-30 && alpha <= 0.99,
            "alpha",
            alpha,
            "must be a probability from 1e-30 to 0.99");
    static std::mutex mutex;
    static std::map<std::pair<double, bool>, double> known;
    const std::lock_guard lock(mutex);
    const auto [found, is_new] = known.try_emplace({ alpha, real });
    if (is_new) {
        std::uintmax_t rounds = 50;
        const auto excess = [&](double s) { return log_tail(s, real) - std::log(alpha); };
        const auto close = [](double a, double b) { return std::abs(a - b) < 1e-7; };
        found->second =
            boost::math::tools::toms748_solve(excess, -4.2, 22.0, close, rounds).first;
    }
    return found->second;
}

} // namespace gr::covsense::kernel
