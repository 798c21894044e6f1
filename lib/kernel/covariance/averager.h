// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "moments.h"

#include <deque>

namespace gr::covsense::kernel {

//! What forgetting or averaging over segments, with overlap, does to an estimate's
//! scatter.
struct averaging {
    explicit averaging(const geometry& shape);

    //! The variance after \p windows windows, as a multiple of its final value.
    float variance_after(std::int64_t windows) const;

    //! The second and third cumulants, as multiples of one window's.
    double second = 1, third = 1;
    //! The number of independent snapshots that would give the same variance.
    double samples;
    //! The share of those that each result adds.
    double fresh;
    //! How many results it takes to forget a window.
    std::int64_t span;

private:
    double equivalent_windows(double windows) const;

    double d_forgetting;
    int d_segments;
};

//! Replaces each window's moments by their mean with those of the windows before it.
class averager
{
public:
    explicit averager(const geometry& shape)
        : d_forgetting(shape.forgetting), d_segments(shape.segments)
    {
    }

    //! A window that is not usable is left as it is, and out of later means.
    void operator()(moments& window);
    void reset();

private:
    const double d_forgetting;
    const std::size_t d_segments;
    double d_weight = 0;
    moments d_mean;
    std::deque<moments> d_older, d_newer; //!< suffix sums, and windows as they came
};

} // namespace gr::covsense::kernel
