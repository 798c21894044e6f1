// SPDX-License-Identifier: GPL-3.0-or-later
#include "eigenvalues.h"

#include "../simd/hermitian.h"

namespace gr::covsense::kernel {

eigenvalue_solver::eigenvalue_solver(int size)
    : d_matrix(size, size),
      d_work(2, size),
      d_diagonal(size),
      d_off_squared(size),
      d_values(size)
{
}

const Eigen::ArrayXd& eigenvalue_solver::operator()(const cmatrix& matrix)
{
    // Solving for matrix / mean - I keeps single precision enough for long windows.
    const int size = int(d_values.size());
    const float mean = matrix.diagonal().real().mean();
    const simd::planes a = d_matrix.view(), work = d_work.view();
    const float scale = 1 / mean;
    for (int i = 0; i < size; ++i) {
        const simd::planes row = a.row(i);
        for (int j = 0; j < size; ++j) {
            row.re[j] = matrix(i, j).real() * scale;
            row.im[j] = matrix(i, j).imag() * scale;
        }
        row.re[i] = (matrix(i, i).real() - mean) * scale;
    }
    simd::tridiagonalise(a, size, work, d_diagonal.data(), d_off_squared.data());
    constexpr float bound = simd::bisection_bound;
    const float unit =
        (d_diagonal.abs().maxCoeff() + 2 * std::sqrt(d_off_squared.maxCoeff())) / bound;
    d_diagonal *= 1 / unit;
    d_off_squared = (d_off_squared * (1 / unit) * (1 / unit)).max(0x1p-24f);
    simd::bisect(d_diagonal.data(), d_off_squared.data(), size, work.re);

    d_values =
        (Eigen::Map<Eigen::ArrayXf>(work.re, size).cast<double>() * unit + 1) * mean;
    d_values = d_values.max(resolution * d_values[0]);
    return d_values;
}

} // namespace gr::covsense::kernel
