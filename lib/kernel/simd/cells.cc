// SPDX-License-Identifier: GPL-3.0-or-later
#include "cells.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/cells.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

//! Splits two vectors' worth of values into the even ones and the odd.
static HWY_INLINE void load_pairs(const void* pairs, vec& even, vec& odd)
{
    const auto* x = static_cast<const float*>(pairs);
    const vec low = hn::LoadU(d, x), high = hn::LoadU(d, x + lanes);
    even = hn::ConcatEven(d, high, low);
    odd = hn::ConcatOdd(d, high, low);
}

run_power measure_run(const std::complex<float>* x, int count, std::complex<float> offset)
{
    const vec offsets = hn::OddEven(hn::Set(d, offset.imag()), hn::Set(d, offset.real())),
              zero = hn::Zero(d);
    const auto* const floats = reinterpret_cast<const float*>(x);
    vec sum = zero, energy = zero, peak = zero;
    for (int i = 0; i < 2 * count; i += 2 * lanes) {
        const vec one = hn::Sub(hn::LoadU(d, floats + i), offsets),
                  two = hn::Sub(hn::LoadU(d, floats + i + lanes), offsets);
        // The powers of the two vectors alternate, which needs no lane to move far.
        const vec own = hn::OddEven(two, one),
                  other = hn::Reverse2(d, hn::OddEven(one, two)),
                  power = hn::MulAdd(own, own, hn::Mul(other, other));
        sum = hn::Add(sum, hn::Add(one, two));
        energy = hn::Add(energy, power);
        peak = hn::Max(peak, power);
    }
    return { { sum_of(hn::OddEven(zero, sum)), sum_of(hn::OddEven(sum, zero)) },
             sum_of(energy),
             max_of(peak) };
}

void mix_powers(
    const std::complex<float>* x, int count, float weight, bool keep, float* out)
{
    vec re, im;
    for (int i = 0; i < count; i += lanes) {
        load_pairs(x + i, re, im);
        const vec before = keep ? hn::LoadU(d, out + i) : hn::Zero(d);
        hn::StoreU(
            hn::MulAdd(hn::MulAdd(re, re, hn::Mul(im, im)), hn::Set(d, weight), before),
            d,
            out + i);
    }
}

float mix_cells(
    const float* x, int count, int from, int to, float weight, bool keep, float* out)
{
    const auto mix = [&](int i) HWY_ATTR {
        const vec value = hn::LoadU(d, x + i),
                  before = keep ? hn::LoadU(d, out + i) : hn::Zero(d);
        hn::StoreU(hn::MulAdd(value, hn::Set(d, weight), before), d, out + i);
        return value;
    };
    const auto counted = [&](int i) HWY_ATTR {
        const vec index = hn::Iota(d, i);
        return hn::IfThenElseZero(
            hn::Or(hn::Lt(index, hn::Set(d, from)), hn::Ge(index, hn::Set(d, to))),
            mix(i));
    };
    vec sum = hn::Zero(d);
    for (int i = 0; i < count; i += 4 * lanes) {
        const auto four = [&](const auto& one) HWY_ATTR {
            return hn::Add(hn::Add(one(i), one(i + lanes)),
                           hn::Add(one(i + 2 * lanes), one(i + 3 * lanes)));
        };
        sum = hn::Add(sum, i + 4 * lanes <= from || i >= to ? four(mix) : four(counted));
    }
    return sum_of(sum);
}

void copy(const float* x, int count, float* out)
{
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
        hn::StoreU(hn::LoadU(d, x + i), d, out + i);
        std::atomic_signal_fence(
            std::memory_order_seq_cst); // or the compiler calls memcpy
    }
    std::copy(x + i, x + count, out + i);
}

float largest_difference(const float* x, const float* y, int count)
{
    vec most = hn::Set(d, -HUGE_VALF), more = most;
    int i = 0;
    for (; i + 2 * lanes <= count; i += 2 * lanes) {
        most = hn::Max(most, hn::Sub(hn::LoadU(d, x + i), hn::LoadU(d, y + i)));
        more = hn::Max(more,
                       hn::Sub(hn::LoadU(d, x + i + lanes), hn::LoadU(d, y + i + lanes)));
    }
    float largest = max_of(hn::Max(most, more));
    for (; i < count; ++i)
        largest = std::max(largest, x[i] - y[i]);
    return largest;
}

void scale_cells(const float* x,
                 int count,
                 float gain,
                 const float* scale,
                 const float* shift,
                 float* out)
{
    for (int i = 0; i < count; i += lanes)
        hn::StoreU(hn::MulAdd(hn::Mul(hn::LoadU(d, x + i), hn::Set(d, gain)),
                              hn::LoadU(d, scale + i),
                              hn::LoadU(d, shift + i)),
                   d,
                   out + i);
}

void band_sums(const float* x,
               const float* weights,
               const float* mask,
               int bands,
               int width,
               float* sums,
               float* counts)
{
    // Four bands at a time, so that none waits for its own last sum.
    constexpr int group = 4;
    const int whole = width & -lanes;
    for (int b = 0; b < bands; b += group) {
        vec totals[2 * group];
        UNROLLED for (vec& each : totals) each = hn::Zero(d);
        for (int at = b * width; at < b * width + whole; at += lanes)
            UNROLLED for (int k = 0; k < group; ++k)
            {
                const int i = at + k * width;
                const vec weight =
                    hn::Mul(hn::LoadU(d, weights + i), hn::LoadU(d, mask + i));
                totals[k] = hn::MulAdd(hn::LoadU(d, x + i), weight, totals[k]);
                totals[group + k] = hn::Add(
                    totals[group + k],
                    hn::IfThenElseZero(hn::Gt(weight, hn::Zero(d)), hn::Set(d, 1)));
            }
        const lane_sums<2 * group> total(totals);
        std::copy_n(total.of, group, sums + b);
        std::copy_n(total.of + group, group, counts + b);
    }
    for (int b = 0; b < bands && whole < width; ++b)
        for (int i = b * width + whole; i < (b + 1) * width; ++i) {
            sums[b] += x[i] * weights[i] * mask[i];
            counts[b] += weights[i] * mask[i] > 0;
        }
}

//! Each value plus the one before it. That of the first reads 0, which no sum is under.
static HWY_INLINE vec with_previous(vec first)
{
    return hn::Add(first, hn::IfThenZeroElse(hn::FirstN(d, 1), rotate_up(first)));
}

// Every second sum of neighbours is a run of twice the length.
void run_peaks(const float* x, int count, float* work, float* peaks)
{
    vec singles = hn::Zero(d);
    float* next = peaks + 1;
    for (; count > lanes; count /= 2, x = work) {
        vec most = hn::Zero(d), more = most;
        for (int i = 0; i < count; i += 2 * lanes) {
            const vec one = hn::LoadU(d, x + i), two = hn::LoadU(d, x + i + lanes);
            const vec low =
                          i ? hn::Add(one, hn::LoadU(d, x + i - 1)) : with_previous(one),
                      high = hn::Add(two, hn::LoadU(d, x + i + lanes - 1));
            if (x != work)
                singles = hn::Max(singles, hn::Max(one, two));
            most = hn::Max(most, low);
            more = hn::Max(more, high);
            hn::StoreU(hn::ConcatOdd(d, high, low), d, work + i / 2);
        }
        *next++ = max_of(hn::Max(most, more));
    }
    vec runs = hn::LoadU(d, x);
    peaks[0] = max_of(x != work ? runs : singles);
    for (; count > 1; count /= 2) {
        const vec sums = with_previous(runs);
        *next++ = max_of(sums);
        runs = hn::ConcatOdd(d, hn::Zero(d), sums);
    }
}

void add_weighted(const float* HWY_RESTRICT x,
                  const float* HWY_RESTRICT weights,
                  int count,
                  float* HWY_RESTRICT sums,
                  float* HWY_RESTRICT counts)
{
    for (int i = 0; i < count; ++i) {
        sums[i] += x[i] * weights[i];
        counts[i] += weights[i];
    }
}

void add_pairs(const float* x, const float* y, int count, float* out)
{
    int i = 0;
    for (; i + lanes <= count; i += lanes)
        hn::StoreU(hn::Add(hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, out + i);
    for (; i < count; ++i)
        out[i] = x[i] + y[i];
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(measure_run);
HWY_EXPORT(mix_powers);
HWY_EXPORT(mix_cells);
HWY_EXPORT(copy);
HWY_EXPORT(largest_difference);
HWY_EXPORT(scale_cells);
HWY_EXPORT(band_sums);
HWY_EXPORT(run_peaks);
HWY_EXPORT(add_weighted);
HWY_EXPORT(add_pairs);

run_power measure_run(const std::complex<float>* x, int count, std::complex<float> offset)
{
    return HWY_DYNAMIC_DISPATCH(measure_run)(x, count, offset);
}

void mix_powers(
    const std::complex<float>* x, int count, float weight, bool keep, float* out)
{
    HWY_DYNAMIC_DISPATCH(mix_powers)(x, count, weight, keep, out);
}

float mix_cells(
    const float* x, int count, int from, int to, float weight, bool keep, float* out)
{
    return HWY_DYNAMIC_DISPATCH(mix_cells)(x, count, from, to, weight, keep, out);
}

void copy(const float* x, int count, float* out)
{
    HWY_DYNAMIC_DISPATCH(copy)(x, count, out);
}

float largest_difference(const float* x, const float* y, int count)
{
    return HWY_DYNAMIC_DISPATCH(largest_difference)(x, y, count);
}

void scale_cells(const float* x,
                 int count,
                 float gain,
                 const float* scale,
                 const float* shift,
                 float* out)
{
    HWY_DYNAMIC_DISPATCH(scale_cells)(x, count, gain, scale, shift, out);
}

void band_sums(const float* x,
               const float* weights,
               const float* mask,
               int bands,
               int width,
               float* sums,
               float* counts)
{
    HWY_DYNAMIC_DISPATCH(band_sums)(x, weights, mask, bands, width, sums, counts);
}

void run_peaks(const float* x, int count, float* work, float* peaks)
{
    HWY_DYNAMIC_DISPATCH(run_peaks)(x, count, work, peaks);
}

void add_weighted(
    const float* x, const float* weights, int count, float* sums, float* counts)
{
    HWY_DYNAMIC_DISPATCH(add_weighted)(x, weights, count, sums, counts);
}

void add_pairs(const float* x, const float* y, int count, float* out)
{
    HWY_DYNAMIC_DISPATCH(add_pairs)(x, y, count, out);
}

} // namespace gr::covsense::kernel::simd
#endif
