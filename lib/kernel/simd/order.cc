// SPDX-License-Identifier: GPL-3.0-or-later
#include "order.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/order.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

//! With as many floats on each side, so that no range takes more than 32 halvings.
static HWY_INLINE float midway(float low, float high)
{
    const auto in_order = [](std::int32_t bits) {
        return bits < 0 ? -(bits & INT32_MAX) : bits;
    };
    std::int32_t from, to;
    std::memcpy(&from, &low, sizeof(low));
    std::memcpy(&to, &high, sizeof(high));
    const std::int32_t place = (std::int64_t(in_order(from)) + in_order(to)) >> 1,
                       bits = place < 0 ? -place | INT32_MIN : place;
    std::memcpy(&low, &bits, sizeof(low));
    return low;
}

//! Highway's emulation gives no less than the lowest finite value.
static HWY_INLINE float largest(vec values)
{
    return hn::AllTrue(d, hn::Eq(values, hn::Set(d, -HUGE_VALF))) ? -HUGE_VALF
                                                                  : max_of(values);
}

portion portion_above(const float* x, int count, float limit)
{
    vec counts = hn::Zero(d), sums = counts;
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
        const vec value = hn::LoadU(d, x + i);
        const auto above = hn::Gt(value, hn::Set(d, limit));
        counts = hn::Add(counts, hn::IfThenElseZero(above, hn::Set(d, 1)));
        sums = hn::Add(sums, hn::IfThenElseZero(above, value));
    }
    portion found{ sum_of(counts), sum_of(sums) };
    for (; i < count; ++i) {
        found.count += x[i] > limit;
        found.sum += (x[i] > limit) * x[i];
    }
    return found;
}

// Halving the range moves nothing, and mispredicts few branches.
float nth_smallest(const float* x, int count, int rank)
{
    const vec none = hn::Set(d, HUGE_VALF);
    const int whole = count & -lanes;
    HWY_ALIGN float rest[lanes];
    hn::Store(hn::Set(d, NAN), d, rest);
    std::copy(x + whole, x + count, rest);
    // The number up to a limit, and the values next to it on each side.
    const auto split = [&](float limit) HWY_ATTR {
        vec below = hn::Neg(none), above = none;
        int up_to = 0;
        for (int i = 0; i <= whole; i += lanes) {
            const vec value = hn::LoadU(d, i < whole ? x + i : rest);
            const auto low = hn::Le(value, hn::Set(d, limit));
            up_to += hn::CountTrue(d, low);
            below = hn::Max(below, hn::IfThenElse(low, value, hn::Neg(none)));
            above = hn::Min(
                above, hn::IfThenElse(hn::Gt(value, hn::Set(d, limit)), value, none));
        }
        return std::tuple(up_to, largest(below), -largest(hn::Neg(above)));
    };
    float low = -HUGE_VALF, high = std::get<1>(split(HUGE_VALF));
    while (low < high) {
        const auto [up_to, below, above] = split(midway(low, high));
        if (up_to == rank || up_to == rank + 1)
            return up_to == rank ? above : below;
        (up_to > rank ? high : low) = up_to > rank ? below : above;
    }
    return low;
}

void sort_sixteen(float* values)
{
    alignas(64) float given[16], ranks[16];
    std::copy_n(values, 16, given);
    for (int j = 0; j < 16; j += lanes) {
        const vec own = hn::Load(d, given + j), index = hn::Iota(d, j);
        vec below = hn::Zero(d);
        UNROLLED for (int i = 0; i < 16; ++i)
        {
            const vec other = hn::Set(d, given[i]);
            const auto earlier =
                hn::And(hn::Eq(other, own), hn::Lt(hn::Set(d, i), index));
            below = hn::Add(
                below,
                hn::IfThenElseZero(hn::Or(hn::Lt(other, own), earlier), hn::Set(d, 1)));
        }
        hn::Store(below, d, ranks + j);
    }
    for (int i = 0; i < 16; ++i)
        values[int(ranks[i])] = given[i];
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(portion_above);
HWY_EXPORT(nth_smallest);
HWY_EXPORT(sort_sixteen);

portion portion_above(const float* x, int count, float limit)
{
    return HWY_DYNAMIC_DISPATCH(portion_above)(x, count, limit);
}

float nth_smallest(const float* x, int count, int rank)
{
    return HWY_DYNAMIC_DISPATCH(nth_smallest)(x, count, rank);
}

void sort_sixteen(float* values) { HWY_DYNAMIC_DISPATCH(sort_sixteen)(values); }

} // namespace gr::covsense::kernel::simd
#endif
