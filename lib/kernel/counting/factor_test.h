// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../algebra/eigenvalues.h"

#include <Eigen/Cholesky>

namespace gr::covsense::kernel {

//! Maximum-likelihood factor analysis: sources over noise of any power in each channel.
class factor_test
{
public:
    factor_test(int size, bool real);

    //! The first rank from \p least that fits, or the first that has too few degrees of
    //! freedom.
    int count(const cmatrix& correlation,
              double snapshots,
              double alpha,
              int least,
              int most,
              double fewest_freedoms);

private:
    double freedoms(int rank) const;
    double least_misfit(const cmatrix& correlation, int rank);
    void follow_sources(int rank, float noise_level, int steps);
    bool fits(const cmatrix& correlation, double snapshots, int rank);

    const int d_size;
    const bool d_real;
    eigenvalue_solver d_solve, d_solve_half;
    double d_alpha = 0;
    Eigen::ArrayXd d_limits; //!< by rank
    int d_last_rank = 0;
    Eigen::ArrayXd d_bounds; //!< what each canonical correlation adds to the least misfit
    bool d_bounds_known = false;
    Eigen::ArrayXXf d_noise; //!< (channel, rank): the last powers that fitted
    const Eigen::MatrixXcf d_start;
    Eigen::MatrixXcf d_sources,
        d_images; //!< orthonormal columns, and d_scaled times them
    cmatrix d_scaled, d_between, d_canonical;
    Eigen::LLT<cmatrix> d_first, d_second;
};

} // namespace gr::covsense::kernel
