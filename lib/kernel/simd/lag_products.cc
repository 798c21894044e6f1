// SPDX-License-Identifier: GPL-3.0-or-later
#include "products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/lag_products.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

template <bool Complex>
struct values {
    vec re, im;

    HWY_INLINE values() {}
    HWY_INLINE values(vec re, vec im) : re(re), im(im) {}

    static HWY_INLINE values zero() { return { hn::Zero(d), hn::Zero(d) }; }
    static HWY_INLINE values load(const planes& x, std::ptrdiff_t at)
    {
        return { hn::LoadU(d, x.re + at),
                 Complex ? hn::LoadU(d, x.im + at) : hn::Zero(d) };
    }

    //! Adds a conj(b).
    HWY_INLINE void add(const values& a, const values& b)
    {
        re = hn::MulAdd(a.re, b.re, re);
        if (Complex) {
            re = hn::MulAdd(a.im, b.im, re);
            im = hn::NegMulAdd(a.re, b.im, hn::MulAdd(a.im, b.re, im));
        }
    }
};

//! Height x Width lags from \p k: a moved on by i against b moved back by j * Height is
//! lag i + j * Height.
template <bool Complex, int Height, int Width>
void add_lag_tile(planes a, planes b, int count, int k, std::complex<double>* sums)
{
    using column = values<Complex>;
    constexpr int size = Height * Width;
    column tile[size];
    UNROLLED for (auto& sum : tile) sum = column::zero();
    for (int n = 0; n < count; n += lanes) {
        column behind[Width];
        UNROLLED for (int j = 0; j < Width; ++j) behind[j] =
            column::load(b, n - j * Height);
        UNROLLED for (int i = 0; i < Height; ++i)
        {
            const column ahead = column::load(a, n + k + i);
            UNROLLED for (int j = 0; j < Width; ++j) tile[i + j * Height].add(ahead,
                                                                              behind[j]);
        }
    }
    constexpr int parts = Complex ? 2 : 1;
    vec flat[parts * size];
    UNROLLED for (int t = 0; t < parts * size; ++t) flat[t] =
        t % parts ? tile[t / parts].im : tile[t / parts].re;
    const lane_sums<parts * size> total(flat);
    for (int t = 0; t < size; ++t)
        sums[k + t] += std::complex<double>(total.of[parts * t],
                                            Complex ? total.of[parts * t + 1] : 0);
}

void add_lag_products(planes a, planes b, int count, int lags, std::complex<double>* sums)
{
    int k = 0;
    for (; a.im && k < lags; k += 2 * tile_height)
        add_lag_tile<true, tile_height, 2>(a, b, count, k, sums);
    for (; k + 4 * tile_height <= lags; k += 4 * tile_height)
        add_lag_tile<false, 4, tile_height>(a, b, count, k, sums);
    if (k < lags)
        add_lag_tile<false, 4, 2>(a, b, count, k, sums);
}

int vector_floats() { return lanes; }

void split(const float* samples, int count, planes to)
{
    if (!to.im) {
        std::copy_n(samples, count, to.re);
        return;
    }
    int n = 0;
    for (; n + lanes <= count; n += lanes) {
        const vec first = hn::LoadU(d, samples + 2 * n),
                  second = hn::LoadU(d, samples + 2 * n + lanes);
        hn::StoreU(hn::ConcatEven(d, second, first), d, to.re + n);
        hn::StoreU(hn::ConcatOdd(d, second, first), d, to.im + n);
    }
    for (; n < count; ++n) {
        to.re[n] = samples[2 * n];
        to.im[n] = samples[2 * n + 1];
    }
}

void add_cross_spectrum(planes a, planes b, int count, planes sums)
{
    using complex = values<true>;
    for (int f = 0; f < count; f += lanes) {
        auto sum = complex::load(sums, f);
        sum.add(complex::load(a, f), complex::load(b, f));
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
HWY_EXPORT(add_cross_spectrum);
HWY_EXPORT(vector_floats);

int vector_floats() { return HWY_DYNAMIC_DISPATCH(vector_floats)(); }

void split(const float* samples, int count, planes to)
{
    HWY_DYNAMIC_DISPATCH(split)(samples, count, to);
}

void add_lag_products(planes a, planes b, int count, int lags, std::complex<double>* sums)
{
    HWY_DYNAMIC_DISPATCH(add_lag_products)(a, b, count, lags, sums);
}

void add_cross_spectrum(planes a, planes b, int count, planes sums)
{
    HWY_DYNAMIC_DISPATCH(add_cross_spectrum)(a, b, count, sums);
}

} // namespace gr::covsense::kernel::simd
#endif
