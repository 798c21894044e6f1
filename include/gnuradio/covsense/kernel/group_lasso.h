// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <cstdint>
#include <vector>

namespace gr::covsense::kernel {

//! Minimise |y - matrix a|^2 + weight * (the sum of the norms of a's groups).
struct group_lasso_problem {
    //! rows x columns, row-major. The columns within a group must be orthogonal.
    const double* matrix;
    int rows, columns;
    std::vector<int> group_sizes;
    double weight;
    //! Of the duality gap, as a share of the objective.
    double tolerance;
    int most_sweeps;
};

/*!
 * \brief Solves \p count problems that differ in y alone, by block coordinate descent.
 *
 * \p y is count x rows and \p a is count x columns. Each result depends on its own y
 * only, and is NaN if that is not finite. Returns how many ran out of sweeps.
 */
COVSENSE_API std::int64_t solve_group_lasso(const group_lasso_problem& problem,
                                            const double* y,
                                            double* a,
                                            std::int64_t count);

} // namespace gr::covsense::kernel
