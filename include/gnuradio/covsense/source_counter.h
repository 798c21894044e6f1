// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>
#include <gnuradio/covsense/kernel/counter.h>

namespace gr::covsense {

/*!
 * \brief What Source Counter and Rank Estimator share.
 *
 * Outputs, one item per window, all but the first optional: count (int32), valid (byte),
 * noise variance (float), the d eigenvalues (floats), and the d x d projectors on the
 * signal and the noise subspace (complex). The "count" port gives a dictionary when the
 * count changes.
 */
class COVSENSE_API counting_block : virtual public gr::block
{
public:
    virtual void set_alpha(double alpha) = 0;
    virtual void set_dynamic_range_db(std::optional<double> range) = 0;
};

//! Samples in, an input per channel.
class COVSENSE_API source_counter : virtual public counting_block
{
public:
    using sptr = std::shared_ptr<source_counter>;

    static sptr make(const kernel::counting_settings& settings);
};

//! Covariance matrices of \p size by \p size in.
class COVSENSE_API rank_estimator : virtual public counting_block
{
public:
    using sptr = std::shared_ptr<rank_estimator>;

    //! The geometry is found as detector::make describes.
    static sptr make(int size,
                     const kernel::counting_settings& settings = {},
                     bool geometry_stated = false);
};

} // namespace gr::covsense
