// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

//! Order statistics, found by counting.
namespace gr::covsense::kernel::simd {

struct portion {
    float count, sum;
};

//! Of the values over \p limit.
portion portion_above(const float* x, int count, float limit);

//! The value that would be at \p rank if they were sorted. NaNs are left out.
COVSENSE_API float nth_smallest(const float* x, int count, int rank);

//! By ranking, since so few mispredict a sort's branches.
void sort_sixteen(float* values);

} // namespace gr::covsense::kernel::simd
