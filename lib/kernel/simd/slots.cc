// SPDX-License-Identifier: GPL-3.0-or-later
#include "slots.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/slots.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

template <int Count>
static HWY_INLINE void
few_products(const float* rows, int stride, const float* x, int bins, float* out)
{
    vec sums[Count];
    UNROLLED for (vec& sum : sums) sum = hn::Zero(d);
    for (int f = 0; f < bins; f += lanes)
        UNROLLED for (int k = 0; k < Count; ++k) sums[k] =
            hn::MulAdd(hn::LoadU(d, rows + k * stride + f), hn::LoadU(d, x + f), sums[k]);
    std::copy_n(lane_sums<Count>(sums).of, Count, out);
}

void row_products(
    const float* rows, int count, int stride, const float* x, int bins, float* out)
{
    int k = 0;
    for (; k + 8 <= count; k += 8)
        few_products<8>(rows + k * stride, stride, x, bins, out + k);
    for (; k < count; ++k)
        few_products<1>(rows + k * stride, stride, x, bins, out + k);
}

float mean_log(const float* x, int bins)
{
    vec sum = hn::Zero(d);
    for (int f = 0; f < bins; f += lanes)
        sum = hn::Add(sum, hn::Log(d, hn::LoadU(d, x + f)));
    return sum_of(sum) / bins;
}

void scaled_logs(float* x, int count, float factor)
{
    const auto convert = [&](float* at) HWY_ATTR {
        hn::StoreU(hn::Mul(hn::Log(d, hn::LoadU(d, at)), hn::Set(d, factor)), d, at);
    };
    for (; count >= lanes; count -= lanes, x += lanes)
        convert(x);
    if (count > 0) {
        float rest[lanes] = {};
        std::copy_n(x, count, rest);
        convert(rest);
        std::copy_n(rest, count, x);
    }
}

float divergence(
    const float* x, int bins, const float* const* rows, const float* gains, int count)
{
    vec sum = hn::Zero(d);
    for (int f = 0; f < bins; f += lanes) {
        vec model = hn::Zero(d);
        for (int k = 0; k < count; ++k)
            model = hn::MulAdd(hn::LoadU(d, rows[k] + f), hn::Set(d, gains[k]), model);
        const vec ratio = hn::Div(hn::LoadU(d, x + f), model);
        sum = hn::Add(sum, hn::Sub(hn::Sub(ratio, hn::Set(d, 1)), hn::Log(d, ratio)));
    }
    return sum_of(sum) / bins;
}

void allow_toggles(float* costs, int count, float toggle)
{
    const hn::RebindToSigned<decltype(d)> whole;
    const auto lower = [&](vec own, vec other) HWY_ATTR {
        return hn::Min(own, hn::Add(other, hn::Set(d, toggle)));
    };
    float few[lanes] = {};
    float* const all = count < lanes ? std::copy_n(costs, count, few) - count : costs;
    for (int at = 0; at < count; at += lanes) {
        vec own = hn::LoadU(d, all + at);
        for (int bit = 1; bit < std::min(count, lanes); bit *= 2) {
            const auto others = hn::Xor(hn::Iota(whole, 0), hn::Set(whole, bit));
            own = lower(own, hn::TableLookupLanes(own, hn::IndicesFromVec(d, others)));
        }
        hn::StoreU(own, d, all + at);
    }
    if (count < lanes)
        std::copy_n(few, count, costs);
    for (int bit = lanes; bit < count; bit *= 2)
        for (int at = 0; at < count; at += lanes)
            hn::StoreU(lower(hn::LoadU(d, costs + at), hn::LoadU(d, costs + (at ^ bit))),
                       d,
                       costs + at);
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(row_products);
HWY_EXPORT(mean_log);
HWY_EXPORT(scaled_logs);
HWY_EXPORT(divergence);
HWY_EXPORT(allow_toggles);

void row_products(
    const float* rows, int count, int stride, const float* x, int bins, float* out)
{
    HWY_DYNAMIC_DISPATCH(row_products)(rows, count, stride, x, bins, out);
}

float mean_log(const float* x, int bins)
{
    return HWY_DYNAMIC_DISPATCH(mean_log)(x, bins);
}

void scaled_logs(float* x, int count, float factor)
{
    HWY_DYNAMIC_DISPATCH(scaled_logs)(x, count, factor);
}

float divergence(
    const float* x, int bins, const float* const* rows, const float* gains, int count)
{
    return HWY_DYNAMIC_DISPATCH(divergence)(x, bins, rows, gains, count);
}

void allow_toggles(float* costs, int count, float toggle)
{
    HWY_DYNAMIC_DISPATCH(allow_toggles)(costs, count, toggle);
}

} // namespace gr::covsense::kernel::simd
#endif
