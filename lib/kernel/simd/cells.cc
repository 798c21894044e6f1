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

static HWY_INLINE float max_of(vec v) { return hn::GetLane(hn::MaxOfLanes(d, v)); }

run_power measure_run(const std::complex<float>* x, int count, std::complex<float> offset)
{
    vec sum_re = hn::Zero(d), sum_im = sum_re, energy = sum_re, peak = sum_re, re, im;
    for (int i = 0; i < count; i += lanes) {
        load_pairs(x + i, re, im);
        re = hn::Sub(re, hn::Set(d, offset.real()));
        im = hn::Sub(im, hn::Set(d, offset.imag()));
        const vec power = hn::MulAdd(re, re, hn::Mul(im, im));
        sum_re = hn::Add(sum_re, re);
        sum_im = hn::Add(sum_im, im);
        energy = hn::Add(energy, power);
        peak = hn::Max(peak, power);
    }
    return { { sum_of(sum_re), sum_of(sum_im) }, sum_of(energy), max_of(peak) };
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
    vec sum = hn::Zero(d);
    float beside = 0;
    for (int i = 0; i < count; i += lanes) {
        const vec value = hn::LoadU(d, x + i),
                  before = keep ? hn::LoadU(d, out + i) : hn::Zero(d);
        hn::StoreU(hn::MulAdd(value, hn::Set(d, weight), before), d, out + i);
        if (i + lanes <= from || i >= to)
            sum = hn::Add(sum, value);
        else
            for (int k = i; k < i + lanes; ++k)
                beside += k < from || k >= to ? x[k] : 0;
    }
    return sum_of(sum) + beside;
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
               const float* y,
               const float* weights,
               const float* mask,
               int bands,
               int width,
               float* x_sums,
               float* y_sums)
{
    for (int b = 0, i = 0; b < bands; ++b) {
        vec x_sum = hn::Zero(d), y_sum = x_sum;
        for (; i + lanes <= (b + 1) * width; i += lanes) {
            const vec weight = hn::Mul(hn::LoadU(d, weights + i), hn::LoadU(d, mask + i));
            x_sum = hn::MulAdd(hn::LoadU(d, x + i), weight, x_sum);
            y_sum = hn::MulAdd(hn::LoadU(d, y + i), weight, y_sum);
        }
        for (x_sums[b] = sum_of(x_sum), y_sums[b] = sum_of(y_sum); i < (b + 1) * width;
             ++i) {
            x_sums[b] += x[i] * weights[i] * mask[i];
            y_sums[b] += y[i] * weights[i] * mask[i];
        }
    }
}

//! Takes the sums of adjacent runs, and keeps every second for the next pass. Writes the
//! largest sum, and with \p Singles the largest run before it.
template <bool Singles>
static HWY_INLINE void halve_runs(const float* x, int count, float* work, float*& peaks)
{
    vec even, odd, singles = hn::Zero(d);
    const int end = count - 2 * lanes;
    // The last values have no neighbour to load, so they are taken from one further back.
    load_pairs(x + end, even, odd);
    const vec last = hn::Add(even, odd);
    vec most = hn::Add(hn::LoadU(d, x + end), hn::LoadU(d, x + end + 1)),
        more = hn::Add(hn::LoadU(d, x + end + lanes - 1), hn::LoadU(d, x + end + lanes));
    for (int i = 0; i < end; i += 2 * lanes) {
        const vec first = hn::LoadU(d, x + i), second = hn::LoadU(d, x + i + lanes),
                  low = hn::Add(first, hn::LoadU(d, x + i + 1)),
                  high = hn::Add(second, hn::LoadU(d, x + i + lanes + 1));
        if (Singles)
            singles = hn::Max(singles, hn::Max(first, second));
        most = hn::Max(most, low);
        more = hn::Max(more, high);
        hn::StoreU(hn::ConcatEven(d, high, low), d, work + i / 2);
    }
    hn::StoreU(last, d, work + end / 2);
    if (Singles)
        *peaks++ = max_of(hn::Max(singles, hn::Max(even, odd)));
    *peaks++ = max_of(hn::Max(most, more));
}

void run_peaks(const float* x, int count, float* work, float* peaks)
{
    if (count < int(2 * lanes)) {
        *peaks++ = *std::max_element(x, x + count);
    } else {
        halve_runs<true>(x, count, work, peaks);
        for (count /= 2, x = work; count >= int(2 * lanes); count /= 2)
            halve_runs<false>(work, count, work, peaks);
    }
    for (; count > 1; count /= 2, x = work) {
        float most = 0;
        for (int i = 0; i + 1 < count; ++i)
            most = std::max(most, x[i] + x[i + 1]);
        for (int i = 0; i < count; i += 2)
            work[i / 2] = x[i] + x[i + 1];
        *peaks++ = most;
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
HWY_EXPORT(portion_above);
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

portion portion_above(const float* x, int count, float limit)
{
    return HWY_DYNAMIC_DISPATCH(portion_above)(x, count, limit);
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
               const float* y,
               const float* weights,
               const float* mask,
               int bands,
               int width,
               float* x_sums,
               float* y_sums)
{
    HWY_DYNAMIC_DISPATCH(band_sums)(x, y, weights, mask, bands, width, x_sums, y_sums);
}

void run_peaks(const float* x, int count, float* work, float* peaks)
{
    HWY_DYNAMIC_DISPATCH(run_peaks)(x, count, work, peaks);
}

void add_weighted(const float* x, const float* weights, int count, float* sums, float* counts)
{
    HWY_DYNAMIC_DISPATCH(add_weighted)(x, weights, count, sums, counts);
}

void add_pairs(const float* x, const float* y, int count, float* out)
{
    HWY_DYNAMIC_DISPATCH(add_pairs)(x, y, count, out);
}

} // namespace gr::covsense::kernel::simd
#endif
