// SPDX-License-Identifier: GPL-3.0-or-later
#include "offset_remover.h"

#include <algorithm>

namespace gr::covsense::kernel {

namespace {

//! Single-precision sums are good to a tenth of this share.
constexpr double least_share = 1e-5;

//! The power at 0 Hz and one cell to each side by Capon's method, which is a sum over
//! Levinson's predictors of every order. None if \p lags are no covariance's.
std::optional<Eigen::Array3d> capon_near_dc(const Eigen::ArrayXcd& lags, double loading)
{
    const int size = int(lags.size());
    const cdouble turn = std::polar(1., 2 * pi / size);
    const Eigen::Array3cd step(1, turn, std::conj(turn));
    Eigen::Array3cd forward = Eigen::Array3cd::Ones(), backward = forward;
    // Schur's recursion, which gives their reflection coefficients.
    Eigen::ArrayXcd ahead = lags, behind = lags;
    double error = lags[0].real() + loading;
    behind[0] = error;
    Eigen::Array3d inverse = Eigen::Array3d::Constant(1 / error);
    for (int order = 1; order < size; ++order) {
        const cdouble reflection = -ahead[order] / error;
        error *= 1 - std::norm(reflection);
        if (!(error > loading / 2))
            return {};
        for (int k = order; k < size; ++k) {
            const cdouble one = ahead[k], other = behind[k - order];
            ahead[k] = one + reflection * other;
            behind[k - order] = other + std::conj(reflection) * one;
        }
        const Eigen::Array3cd delayed = backward * step;
        backward = delayed + std::conj(reflection) * forward;
        forward += reflection * delayed;
        inverse += forward.abs2() / error;
    }
    return inverse.inverse();
}

} // namespace

bool offset_remover::operator()(moments& window)
{
    const Eigen::ArrayXcd lags = window.autocorrelation.col(0).cast<cdouble>();
    const double size = lags.size();
    // The ends of a window make its lags differ from any spectrum's by about this.
    const double varying =
        std::max(lags[0].real() - lags.mean().real(), 1e-6 * lags[0].real());
    std::optional<Eigen::Array3d> powers;
    for (double loading = varying * size / d_samples;
         !powers && loading < 4 * lags[0].real();
         loading *= 4)
        powers = capon_near_dc(lags, loading);
    if (!powers)
        return false;
    const double seen = (*powers)[0], beside = std::sqrt((*powers)[1] * (*powers)[2]),
                 usual = d_usual.value_or(seen);
    // The window's own mean adds to the offset's amplitude, and the offset wanders.
    const double most =
        std::pow(1.05 * std::sqrt(usual) + 3 * std::sqrt(beside * size / d_samples), 2);
    const double taken = std::clamp(seen - beside, 0., most);
    if (lags[0].real() - taken < least_share * lags[0].real())
        return false;
    // A signal only adds to what is seen, so the usual is never less than the offset.
    d_usual = seen <= most ? usual + (seen - usual) / 8 : usual;
    window.autocorrelation -= float(taken);
    window.matrix.array() -= float(taken);
    return true;
}

} // namespace gr::covsense::kernel
