// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "factor_test.h"
#include "ratio_test.h"

#include <gnuradio/covsense/kernel/counter.h>

namespace gr::covsense::kernel {

//! Applies the chosen method to one covariance matrix.
class rank_finder
{
public:
    //! With \p white, every channel's noise is known to be white and of one power.
    rank_finder(const geometry& shape, const rank_settings& rules, bool white);

    //! The noise scatters \p inflation times as much as white noise.
    std::pair<int, double> operator()(const cmatrix& covariance, double inflation);
    //! Of the last matrix.
    const Eigen::ArrayXd& eigenvalues() const { return d_values; }

    rank_settings rules;

private:
    int count_on_real_array(const cmatrix& covariance, double snapshots, int most);

    const geometry d_shape;
    const bool d_white;
    const double d_snapshots;
    eigenvalue_solver d_solve;
    std::optional<ratio_test> d_ratio;
    std::optional<factor_test> d_factor;
    Eigen::ArrayXd d_values;
    cmatrix d_correlation;
};

} // namespace gr::covsense::kernel
