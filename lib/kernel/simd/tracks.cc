// SPDX-License-Identifier: GPL-3.0-or-later
#include "tracks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/tracks.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

using mask = hn::Mask<hn::ScalableTag<float>>;

//! Steps through the vectors of a frame that hold some bins.
struct cursor {
    HWY_INLINE explicit cursor(span bins)
        : at(bins.low & -lanes), end(bins.high), index(hn::Iota(d, at))
    {
    }
    HWY_INLINE bool more() const { return at < end; }
    HWY_INLINE void next()
    {
        at += lanes;
        index = hn::Add(index, hn::Set(d, lanes));
    }
    HWY_INLINE mask in(span bins) const
    {
        return hn::And(hn::Ge(index, hn::Set(d, bins.low)),
                       hn::Lt(index, hn::Set(d, bins.high)));
    }
    HWY_INLINE vec load(const float* x) const { return hn::LoadU(d, x + at); }
    HWY_INLINE void store(vec value, float* x) const { hn::StoreU(value, d, x + at); }
    HWY_INLINE void add(mask where, vec value, float* x) const
    {
        store(hn::Add(load(x), hn::IfThenElseZero(where, value)), x);
    }

    int at, end;
    vec index;
};

struct leakage {
    HWY_INLINE leakage(const cursor& here, const leak& own)
        : skirts(hn::Mul(here.load(own.skirt), hn::Set(d, own.scale))),
          spill(hn::Mul(skirts, hn::Set(d, own.margin)))
    {
        if (own.click == 0)
            return;
        const vec width = hn::Set(d, own.band.width()),
                  distance =
                      hn::Max(hn::Sub(hn::Set(d, own.band.low - 0.5f + 1), here.index),
                              hn::Sub(here.index, hn::Set(d, own.band.high - 1.5f))),
                  click = hn::Div(hn::Mul(hn::Set(d, own.click), width),
                                  hn::Mul(distance, hn::Add(distance, width)));
        spill = hn::Add(spill, hn::IfThenZeroElse(here.in(own.band), click));
    }

    vec skirts, spill;
};

struct cells_seen {
    HWY_INLINE cells_seen(const cursor& here, const view& of) : band(here.in(of.own.band))
    {
        // A little more is taken off, so that rounding leaves none of its own.
        const vec all = hn::Set(d, 1.00001f), zero = hn::Zero(d);
        const leakage own(here, of.own);
        const vec skirts =
            hn::Max(hn::NegMulAdd(own.skirts, all, here.load(of.skirts)), zero);
        spill = hn::Max(hn::NegMulAdd(own.spill, all, here.load(of.spill)), zero);
        excess = hn::Sub(hn::Sub(here.load(of.frame), skirts),
                         hn::IfThenElse(band, hn::Set(d, 1 + of.cover), hn::Set(d, 1)));
        seen = hn::And(
            hn::Lt(spill, hn::Set(d, of.most_spill)),
            hn::Le(here.load(of.ranks), hn::IfThenElseZero(band, hn::Set(d, of.rank))));
    }

    mask band, seen;
    vec excess, spill;
};

float sum_over(span bins, const float* x)
{
    vec sum = hn::Zero(d);
    for (cursor here(bins); here.more(); here.next())
        sum = hn::Add(sum, hn::IfThenElseZero(here.in(bins), here.load(x)));
    return sum_of(sum);
}

float dot_over(span bins, const float* x, const float* y)
{
    vec sum = hn::Zero(d);
    for (cursor here(bins); here.more(); here.next())
        sum = hn::Add(
            sum, hn::IfThenElseZero(here.in(bins), hn::Mul(here.load(x), here.load(y))));
    return sum_of(sum);
}

void fill(span bins, float value, float* x)
{
    cursor here(bins);
    if (bins.width() < lanes) {
        for (; here.more(); here.next())
            here.store(hn::IfThenElse(here.in(bins), hn::Set(d, value), here.load(x)), x);
        return;
    }
    hn::StoreU(hn::Set(d, value), d, x + bins.low);
    for (int at = here.at + lanes; at + lanes < bins.high; at += lanes)
        hn::StoreU(hn::Set(d, value), d, x + at);
    hn::StoreU(hn::Set(d, value), d, x + bins.high - lanes);
}

void add_excess(span bins, const float* x, float weight, float* sums)
{
    for (cursor here(bins); here.more(); here.next())
        here.add(here.in(bins),
                 hn::Mul(hn::Sub(here.load(x), hn::Set(d, 1)), hn::Set(d, weight)),
                 sums);
}

void move_over(span bins, float* from, float* to)
{
    for (cursor here(bins); here.more(); here.next()) {
        const vec value = here.load(from);
        here.add(here.in(bins), value, to);
        here.store(hn::IfThenZeroElse(here.in(bins), value), from);
    }
}

void add_leak(span bins, const leak& given, float* skirts, float* spill)
{
    const leak own = given; // which no store can then change
    for (cursor here(bins); here.more(); here.next()) {
        const leakage added(here, own);
        here.add(here.in(bins), added.skirts, skirts);
        here.add(here.in(bins), added.spill, spill);
    }
}

void take_out(const float* x,
              int count,
              const float* skirts,
              const float* spill,
              float* excess,
              float* residual,
              float* open)
{
    const vec one = hn::Set(d, 1);
    for (cursor here({ 0, count }); here.more(); here.next()) {
        const vec value = here.load(x), spilt = here.load(spill);
        here.store(hn::Sub(hn::Sub(value, one), here.load(skirts)), excess);
        here.store(hn::Div(value, hn::Add(one, spilt)), residual);
        here.store(hn::IfThenElseZero(hn::Lt(spilt, hn::Set(d, 0.1f)), one), open);
    }
}

sighting sight(const view& of)
{
    vec bins = hn::Zero(d), excess = bins, spill = bins;
    for (cursor here(of.own.band); here.more(); here.next()) {
        const cells_seen found(here, of);
        const mask counted = hn::And(found.seen, found.band);
        bins = hn::Add(bins, hn::IfThenElseZero(counted, hn::Set(d, 1)));
        excess = hn::Add(excess, hn::IfThenElseZero(counted, found.excess));
        spill = hn::Add(spill, hn::IfThenElseZero(counted, found.spill));
    }
    return { sum_of(bins), sum_of(excess), sum_of(spill) };
}

void tally(span bins, const view& given, float weight, float* sums, float* counts)
{
    const view of = given; // which no store can then change
    for (cursor here(bins); here.more(); here.next()) {
        const cells_seen found(here, of);
        const mask counted = hn::And(found.seen, here.in(bins));
        const vec weights = hn::IfThenElse(found.band, hn::Set(d, 1), hn::Set(d, weight));
        here.add(counted, hn::Mul(found.excess, weights), sums);
        here.add(counted, weights, counts);
    }
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(sum_over);
HWY_EXPORT(dot_over);
HWY_EXPORT(fill);
HWY_EXPORT(add_excess);
HWY_EXPORT(move_over);
HWY_EXPORT(add_leak);
HWY_EXPORT(take_out);
HWY_EXPORT(sight);
HWY_EXPORT(tally);

float sum_over(span bins, const float* x)
{
    return HWY_DYNAMIC_DISPATCH(sum_over)(bins, x);
}

float dot_over(span bins, const float* x, const float* y)
{
    return HWY_DYNAMIC_DISPATCH(dot_over)(bins, x, y);
}

void fill(span bins, float value, float* x)
{
    HWY_DYNAMIC_DISPATCH(fill)(bins, value, x);
}

void add_excess(span bins, const float* x, float weight, float* sums)
{
    HWY_DYNAMIC_DISPATCH(add_excess)(bins, x, weight, sums);
}

void move_over(span bins, float* from, float* to)
{
    HWY_DYNAMIC_DISPATCH(move_over)(bins, from, to);
}

void add_leak(span bins, const leak& own, float* skirts, float* spill)
{
    HWY_DYNAMIC_DISPATCH(add_leak)(bins, own, skirts, spill);
}

void take_out(const float* x,
              int count,
              const float* skirts,
              const float* spill,
              float* excess,
              float* residual,
              float* open)
{
    HWY_DYNAMIC_DISPATCH(take_out)(x, count, skirts, spill, excess, residual, open);
}

sighting sight(const view& seen) { return HWY_DYNAMIC_DISPATCH(sight)(seen); }

void tally(span bins, const view& seen, float weight, float* sums, float* counts)
{
    HWY_DYNAMIC_DISPATCH(tally)(bins, seen, weight, sums, counts);
}

} // namespace gr::covsense::kernel::simd
#endif
