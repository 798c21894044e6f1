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
    for (int b = 0, i = 0; b < bands; ++b) {
        vec sum = hn::Zero(d), count = sum;
        for (; i + lanes <= (b + 1) * width; i += lanes) {
            const vec weight = hn::Mul(hn::LoadU(d, weights + i), hn::LoadU(d, mask + i));
            sum = hn::MulAdd(hn::LoadU(d, x + i), weight, sum);
            count = hn::Add(
                count, hn::IfThenElseZero(hn::Gt(weight, hn::Zero(d)), hn::Set(d, 1)));
        }
        const vec both[] = { sum, count };
        const lane_sums<2> total(both);
        for (sums[b] = total.of[0], counts[b] = total.of[1]; i < (b + 1) * width; ++i) {
            sums[b] += x[i] * weights[i] * mask[i];
            counts[b] += weights[i] * mask[i] > 0;
        }
    }
}

//! Adds up adjacent runs. What follows the last reads 0, which no sum is under.
struct run_adder {
    HWY_INLINE run_adder() : most(hn::Zero(d)), earlier(most) {}

    //! Returns every second sum, which are the runs of twice the length.
    HWY_INLINE vec operator()(vec even, vec odd)
    {
        const vec rotated = rotate_up(odd),
                  before = hn::IfThenElse(hn::FirstN(d, 1), earlier, rotated),
                  sums = hn::Add(even, odd);
        earlier = rotated;
        most = hn::Max(most, hn::Max(sums, hn::Add(before, even)));
        return sums;
    }

    vec most, earlier;
};

void run_peaks(const float* x, int count, float* work, float* peaks)
{
    vec even, odd, singles = hn::Zero(d);
    float* next = peaks + 1;
    for (; count > lanes; count /= 2, x = work) {
        run_adder add;
        for (int i = 0; i < count; i += 2 * lanes) {
            load_pairs(x + i, even, odd);
            if (x != work)
                singles = hn::Max(singles, hn::Max(even, odd));
            hn::StoreU(add(even, odd), d, work + i / 2);
        }
        *next++ = max_of(add.most);
    }
    vec runs = hn::LoadU(d, x);
    peaks[0] = max_of(x != work ? runs : singles);
    for (; count > 1; count /= 2) {
        run_adder add;
        runs = add(hn::ConcatEven(d, hn::Zero(d), runs),
                   hn::ConcatOdd(d, hn::Zero(d), runs));
        *next++ = max_of(add.most);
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
