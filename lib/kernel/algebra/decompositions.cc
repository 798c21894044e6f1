// SPDX-License-Identifier: GPL-3.0-or-later
#include "decompositions.h"

#include "../simd/small_matrices.h"

#include <Eigen/Eigenvalues>

namespace gr::covsense::kernel {

eigensystem decompose(const Eigen::MatrixXcd& hermitian)
{
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXcd> solver(hermitian);
    return { solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse() };
}

cmatrix whitener_of(const cmatrix& covariance)
{
    const auto [values, vectors] = decompose(covariance.cast<cdouble>());
    const Eigen::VectorXd gains = values.max(1e-6 * values[0]).rsqrt();
    const Eigen::MatrixXcd scaled = vectors * gains.asDiagonal();
    return (scaled * vectors.adjoint()).cast<cfloat>();
}

const cmatrix&
scaled(const cmatrix& covariance, const Eigen::ArrayXf& gains, cmatrix& out)
{
    return out = gains.matrix().asDiagonal() * covariance * gains.matrix().asDiagonal();
}

void whiten(const cmatrix& whitener,
            const Eigen::Ref<const cmatrix>& covariance,
            cmatrix& out,
            cmatrix& work)
{
    const int size = int(whitener.rows());
    if (size > simd::small_size || covariance.outerStride() != size) {
        work.noalias() = whitener * covariance;
        out.noalias() = work * whitener;
        return;
    }
    work.resize(size, size);
    simd::multiply(whitener.data(), covariance.data(), size, work.data());
    out.resize(size, size);
    simd::multiply(work.data(), whitener.data(), size, out.data());
}

} // namespace gr::covsense::kernel
