// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/geometry.h>

#include <complex>
#include <memory>

namespace gr::covsense::kernel {

/*!
 * \brief Samples in, one covariance matrix per window out.
 *
 * With L lags a window holds window - L + 1 snapshots v, where v[c * L + l] is sample
 * n + l of channel c. The matrix is the mean of v v^H, row-major.
 *
 * \code
 * accumulator sums(shape);
 * std::vector<std::complex<float>> matrices(sums.windows_in(count) * size * size);
 * sums.feed(rows, count, matrices.data());
 * \endcode
 */
class COVSENSE_API accumulator
{
public:
    explicit accumulator(const geometry& shape);
    ~accumulator();

    //! How many windows the next \p count samples complete.
    std::int64_t windows_in(std::int64_t count) const;
    //! The most samples that complete no more than \p windows windows.
    std::int64_t samples_for(std::int64_t windows) const;

    //! Takes \p count samples from each row, and writes windows_in(count) matrices.
    void
    feed(const float* const* rows, std::int64_t count, std::complex<float>* matrices);

private:
    struct parts;
    std::unique_ptr<parts> d_parts;
};

} // namespace gr::covsense::kernel
