// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>

namespace gr::covsense::kernel {

//! The bins [low, high).
struct span {
    int low = 0, high = 0;

    int width() const { return high - low; }
    float centre() const { return (low + high - 1) / 2.f; }
    bool holds(float bin) const { return bin >= low - 0.5f && bin < high - 0.5f; }
    //! The bins in both, or minus the number between them.
    int shared(span other) const { return within(other).width(); }
    span within(span other) const
    {
        return { std::max(low, other.low), std::min(high, other.high) };
    }
    span joined(span other) const
    {
        return { std::min(low, other.low), std::max(high, other.high) };
    }
    span widened(int bins) const { return { low - bins, high + bins }; }

    template <class Values>
    auto of(Values& values) const
    {
        return values.segment(std::min(low, int(values.size())), std::max(0, width()));
    }
};

} // namespace gr::covsense::kernel
