// SPDX-License-Identifier: GPL-3.0-or-later
// The statistics that know what signal to look for.
#include "../algebra/decompositions.h"
#include "../algebra/eigenvalues.h"
#include "../require.h"
#include "statistics.h"

#include <Eigen/Cholesky>

namespace gr::covsense::kernel {

namespace {

std::string fingerprint(const cmatrix& matrix)
{
    const std::string_view bytes(reinterpret_cast<const char*>(matrix.data()),
                                 matrix.size() * sizeof(cfloat));
    return text(std::hash<std::string_view>()(bytes));
}

} // namespace

// The weights are I - (I + Rs)^-1. With Rs >= 0, J-divergence ranks its modes as they
// are.
matrix_statistic estimator_correlator(const method_setup& setup)
{
    const auto [powers, modes] = decompose(setup.signal.cast<cdouble>());
    const int size = int(powers.size()), rank = setup.settings.signal_rank.value_or(size);
    // With no level to compare it with, the signal is taken to be weak.
    Eigen::ArrayXd gains = powers.max(0) / powers[0];
    if (setup.level_known)
        gains = powers.max(0) / (1 + powers.max(0));
    gains.tail(size - rank) = 0;

    const bool uses_level = std::holds_alternative<double>(setup.settings.noise);
    require(uses_level || gains[size - 1] < 0.999 * gains[0],
            "signal",
            "a white signal",
            "method 'ec' can tell that from noise only if noise is a power");
    const Eigen::MatrixXcd scaled = modes * gains.matrix().asDiagonal();
    const cmatrix weights = (scaled * modes.adjoint()).cast<cfloat>();
    const auto of = [weights, uses_level](const cmatrix& matrix) {
        // The identity's part is summed apart, so that a long window's small excess
        // survives.
        const float level = matrix.diagonal().real().mean();
        const double excess =
            weights.conjugate()
                .cwiseProduct(matrix -
                              level * cmatrix::Identity(matrix.rows(), matrix.cols()))
                .real()
                .sum();
        const double value = excess + double(level) * weights.trace().real();
        return uses_level ? value : value / (double(level) * matrix.rows());
    };
    return { of, 2.0 * size * size, uses_level, text(uses_level, fingerprint(weights)) };
}

// A real tone has a sine and a cosine of equal power, and either may lead. Matching their
// plane does the work of the original's search over shifts.
matrix_statistic template_match(const method_setup& setup)
{
    const auto [powers, modes] = decompose(setup.signal.cast<cdouble>());
    const int size = int(powers.size());
    const bool paired = setup.settings.real && size > 2 && powers[1] > 0.5 * powers[0];
    const int rank = setup.settings.signal_rank.value_or(paired ? 2 : 1);
    require(rank < size,
            "signal_rank",
            rank,
            "method 'ftm' needs it below the matrix size, ",
            size);

    const cmatrix features = modes.leftCols(rank).cast<cfloat>();
    const eigenvalue_solver solver(size);
    const auto of = [features,
                     size,
                     solve = solver,
                     factor = Eigen::LLT<Eigen::MatrixXcf>(Eigen::MatrixXcf::Identity(
                         size, size))](const cmatrix& matrix) mutable {
        // Inverse iteration from just above the largest eigenvalue.
        const Eigen::ArrayXd& values = solve(matrix);
        const float above =
            values[0] + 1e-4 * (values[0] - values[size - 1]) + 1e-6 * values[0];
        factor.compute(above * cmatrix::Identity(size, size) - matrix);
        Eigen::VectorXcf leading =
            Eigen::ArrayXf::LinSpaced(size, 1, size).square().sin().cast<cfloat>();
        for (int round = 0; round < 3; ++round)
            leading = factor.solve(leading).normalized();
        return double((features.adjoint() * leading).norm());
    };
    return { of,
             solver.cost() + size * (200 + size * (4 + 0.15 * size)),
             false,
             fingerprint(features) };
}

} // namespace gr::covsense::kernel
