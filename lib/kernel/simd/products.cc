// SPDX-License-Identifier: GPL-3.0-or-later
#include "products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/products.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> d;
using vec = hn::Vec<hn::ScalableTag<float>>;
constexpr int lanes = hn::MaxLanes(d);

// A tile of sums has to stay in registers, of which these targets have 32, the others 16.
constexpr int tile_height = lanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <bool Complex>
struct values {
    vec re, im;

    static HWY_INLINE values zero() { return { hn::Zero(d), hn::Zero(d) }; }
    static HWY_INLINE values load(const planes& x, std::ptrdiff_t at)
    {
        return { hn::LoadU(d, x.re + at),
                 Complex ? hn::LoadU(d, x.im + at) : hn::Zero(d) };
    }

    //! Adds a conj(b).
    HWY_INLINE void add(const values& a, const values& b, bool with_imaginary = true)
    {
        re = hn::MulAdd(a.re, b.re, re);
        if (Complex)
            re = hn::MulAdd(a.im, b.im, re);
        if (Complex && with_imaginary)
            im = hn::NegMulAdd(a.re, b.im, hn::MulAdd(a.im, b.re, im));
    }

    HWY_INLINE std::complex<double> total() const
    {
        return { hn::GetLane(hn::SumOfLanes(d, re)),
                 Complex ? hn::GetLane(hn::SumOfLanes(d, im)) : 0 };
    }
};

// Indices become constants, so that the arrays they index live in registers.
#define UNROLLED _Pragma("GCC unroll 16")

//! Each of Height rows of a against each of Width rows of b, loading every row once.
template <bool Complex, int Height, int Width>
HWY_INLINE void
add_tile(planes a, planes b, int count, std::complex<double>* sums, int down, int across)
{
    values<Complex> tile[Height * Width];
    UNROLLED for (auto& sum : tile) sum = sum.zero();
    for (int n = 0; n < count; n += lanes) {
        values<Complex> right[Width];
        UNROLLED for (int j = 0; j < Width; ++j) right[j] =
            right[j].load(b, j * b.stride + n);
        UNROLLED for (int i = 0; i < Height; ++i)
        {
            const auto left = values<Complex>::load(a, i * a.stride + n);
            UNROLLED for (int j = 0; j < Width; ++j) tile[i * Width + j].add(left,
                                                                             right[j]);
        }
    }
    UNROLLED for (int t = 0; t < Height * Width; ++t)
        sums[t / Width * down + t % Width * across] += tile[t].total();
}

//! Size rows against themselves, lower triangle only.
template <bool Complex, int Size>
void add_triangle(planes x, int size, int count, std::complex<double>* sums, int down)
{
    if constexpr (Size > 1)
        if (size < Size)
            return add_triangle<Complex, Size - 1>(x, size, count, sums, down);
    values<Complex> tile[Size * Size], rows[Size];
    UNROLLED for (auto& sum : tile) sum = sum.zero();
    for (int n = 0; n < count; n += lanes) {
        UNROLLED for (int i = 0; i < Size; ++i) rows[i] =
            rows[i].load(x, i * x.stride + n);
        UNROLLED for (int t = 0; t < Size * Size; ++t) if (t % Size <= t / Size) tile[t]
            .add(rows[t / Size], rows[t % Size], t % Size != t / Size);
    }
    UNROLLED for (int t = 0; t < Size * Size; ++t) if (t % Size <= t / Size)
        sums[t / Size * down + t % Size] += tile[t].total();
}

template <bool Complex>
void lag_products(planes a, planes b, int count, int lags, std::complex<double>* sums)
{
    // a moved on by i against b moved back by j * height is lag i + j * height.
    constexpr int height = Complex ? tile_height : 4;
    a.stride = 1;
    b.stride = -height;
    for (int k = 0; k < lags; k += 2 * height)
        add_tile<Complex, height, 2>(a.from(k), b, count, sums + k, 1, height);
}

template <bool Complex>
void channel_products(planes x, int channels, int count, std::complex<double>* sums)
{
    for (int b = 0; b < channels; b += tile_height) {
        add_triangle<Complex, tile_height>(
            x.row(b), channels - b, count, sums + b * channels + b, channels);
        // A tile holds x_b conj(x_a), so it goes above the diagonal and is mirrored
        // after.
        for (int a = b + tile_height; a < channels; a += 2) {
            std::complex<double> tile[tile_height * 2] = {};
            const int width = std::min(2, channels - a);
            if (width == 2)
                add_tile<Complex, tile_height, 2>(
                    x.row(b), x.row(a), count, tile, 1, tile_height);
            else
                add_tile<Complex, tile_height, 1>(
                    x.row(b), x.row(a), count, tile, 1, tile_height);
            for (int t = 0; t < tile_height * width; ++t)
                sums[(a + t / tile_height) * channels + b + t % tile_height] +=
                    std::conj(tile[t]);
        }
    }
}

void add_lag_products(planes a, planes b, int count, int lags, std::complex<double>* sums)
{
    (a.im ? lag_products<true> : lag_products<false>)(a, b, count, lags, sums);
}

void add_channel_products(planes x, int channels, int count, std::complex<double>* sums)
{
    (x.im ? channel_products<true> : channel_products<false>)(x, channels, count, sums);
}

void split(const float* samples, int count, std::complex<float> offset, planes to)
{
    const vec offset_re = hn::Set(d, offset.real()),
              offset_im = hn::Set(d, offset.imag());
    int n = 0;
    if (!to.im) {
        for (; n + lanes <= count; n += lanes)
            hn::StoreU(hn::Sub(hn::LoadU(d, samples + n), offset_re), d, to.re + n);
        for (; n < count; ++n)
            to.re[n] = samples[n] - offset.real();
        return;
    }
    for (; n + lanes <= count; n += lanes) {
        vec re, im;
        hn::LoadInterleaved2(d, samples + 2 * n, re, im);
        hn::StoreU(hn::Sub(re, offset_re), d, to.re + n);
        hn::StoreU(hn::Sub(im, offset_im), d, to.im + n);
    }
    for (; n < count; ++n) {
        to.re[n] = samples[2 * n] - offset.real();
        to.im[n] = samples[2 * n + 1] - offset.imag();
    }
}

void add_cross_spectrum(planes a, planes a_next, planes b, int count, planes sums)
{
    static constexpr float signs[] = { 1,  -1, 1,  -1, 1,  -1, 1,  -1, 1,
                                       -1, 1,  -1, 1,  -1, 1,  -1, 1 };
    using complex = values<true>;
    for (int f = 0; f < count; f += lanes) {
        const vec sign = hn::LoadU(d, signs + f % 2);
        const auto first = complex::load(a, f), second = complex::load(a_next, f);
        auto sum = complex::load(sums, f);
        sum.add({ hn::MulAdd(sign, second.re, first.re),
                  hn::MulAdd(sign, second.im, first.im) },
                complex::load(b, f));
        hn::StoreU(sum.re, d, sums.re + f);
        hn::StoreU(sum.im, d, sums.im + f);
    }
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(split);
HWY_EXPORT(add_lag_products);
HWY_EXPORT(add_channel_products);
HWY_EXPORT(add_cross_spectrum);

void split(const float* samples, int count, std::complex<float> offset, planes to)
{
    HWY_DYNAMIC_DISPATCH(split)(samples, count, offset, to);
}

void add_lag_products(planes a, planes b, int count, int lags, std::complex<double>* sums)
{
    HWY_DYNAMIC_DISPATCH(add_lag_products)(a, b, count, lags, sums);
}

void add_channel_products(planes x, int channels, int count, std::complex<double>* sums)
{
    HWY_DYNAMIC_DISPATCH(add_channel_products)(x, channels, count, sums);
}

void add_cross_spectrum(planes a, planes a_next, planes b, int count, planes sums)
{
    HWY_DYNAMIC_DISPATCH(add_cross_spectrum)(a, a_next, b, count, sums);
}

} // namespace gr::covsense::kernel::simd
#endif
