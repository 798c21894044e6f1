// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../threshold/null_distribution.h"
#include "../types.h"

#include <gnuradio/covsense/kernel/geometry.h>

namespace gr::covsense::kernel {

/*!
 * \brief Counts while the next eigenvalue over the mean of the rest is too large for
 * noise.
 *
 * Step k is calibrated on simulated noise with k fewer channels, or lags, and snapshots,
 * averaged and folded as the geometry says.
 */
class ratio_test
{
public:
    explicit ratio_test(const geometry& shape);

    /*!
     * The noise scatters \p inflation times as much as white noise. Whatever the test
     * says, a source's eigenvalue is at least \p margin times the mean of the rest.
     */
    int count(const Eigen::ArrayXd& values,
              double alpha,
              double inflation,
              double margin,
              int most);

private:
    const null_distribution& null_at(int step);

    geometry d_shape;
    std::vector<std::shared_ptr<const null_distribution>> d_nulls;
};

} // namespace gr::covsense::kernel
