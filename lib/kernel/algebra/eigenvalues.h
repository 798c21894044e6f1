// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../simd/plane_buffer.h"

namespace gr::covsense::kernel {

//! Eigenvalues of a covariance matrix, several times faster than LAPACK at these sizes.
class eigenvalue_solver
{
public:
    //! Eigenvalues below this share of the largest are rounding error, and raised to it.
    static constexpr double resolution = 3e-7;

    explicit eigenvalue_solver(int size);

    //! In descending order. The matrix is Hermitian with a positive trace.
    const Eigen::ArrayXd& operator()(const cmatrix& matrix);

    //! Roughly, in nanoseconds.
    double cost() const
    {
        const double size = d_values.size();
        return size * (120 + size * (4 + 0.05 * size));
    }

private:
    simd::plane_buffer d_matrix, d_work;
    Eigen::ArrayXf d_diagonal, d_off_squared;
    Eigen::ArrayXd d_values;
};

} // namespace gr::covsense::kernel
