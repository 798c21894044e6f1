// SPDX-License-Identifier: GPL-3.0-or-later
#include "lag_spectrum.h"

#include "products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/lag_spectrum.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"
#include "complex-inl.h"
#include "fourier-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

constexpr int size = lag_spectrum::size;
static_assert(size == turn_steps);

//! The first half of the transform, for the bins of one parity: by bin % 16, and n % 8.
template <int Parity>
static HWY_INLINE void
transform_across(const vec* x, const turn_table& turn, complex* out)
{
    for (int n = 0; n < 8; ++n) {
        complex bins[8];
        transform<8>(
            [&](int k) HWY_ATTR {
                const complex value{ x[2 * (8 * k + n)], x[2 * (8 * k + n) + 1] };
                return Parity && k ? turned_back(value, turn[8 * k]) : value;
            },
            bins);
        UNROLLED for (int k = 0; k < 8; ++k) out[8 * k + n] =
            turned_back(bins[k], turn[(2 * k + Parity) * n]);
    }
}

// A block is correlated with itself and with the one before, whose delay of half the
// transform's size changes the sign of the odd bins.
template <int Parity>
static HWY_INLINE void add_bins(const complex* x, lag_spectrum& to)
{
    const auto with_earlier = [&](vec now, float& latest) HWY_ATTR {
        const vec rotated = rotate_up(now),
                  earlier = hn::IfThenElse(hn::FirstN(d, 1), hn::Set(d, latest), rotated);
        latest = hn::GetLane(rotated);
        return Parity ? hn::Sub(now, earlier) : hn::Add(now, earlier);
    };
    for (int row = 0; row < 8; ++row) {
        const int place = lag_spectrum::place_of(2 * row + Parity);
        auto* const latest = reinterpret_cast<float*>(&to.latest[place]);
        complex bins[8];
        transform<8>([&](int n) HWY_ATTR { return x[8 * row + n]; }, bins);
        vec products[16];
        UNROLLED for (int k = 0; k < 8; ++k)
        {
            const vec re = with_earlier(bins[k].re, latest[2 * k]),
                      im = with_earlier(bins[k].im, latest[2 * k + 1]);
            products[2 * k] = hn::MulAdd(bins[k].im, im, hn::Mul(bins[k].re, re));
            products[2 * k + 1] = hn::NegMulAdd(bins[k].re, im, hn::Mul(bins[k].im, re));
        }
        const lane_sums<16> total(products);
        auto* const sums = reinterpret_cast<float*>(&to.sums[place]);
        for (int k = 0; k < 16; k += lanes)
            hn::StoreU(
                hn::Add(hn::LoadU(d, sums + k), hn::LoadU(d, total.of + k)), d, sums + k);
    }
}

void add_blocks(const float* samples, lag_spectrum& to)
{
    const turn_table& turn = turns();
    vec x[size];
    complex halfway[size / 2];
    for (int k = 0; k < size; k += lanes)
        transpose([&](int block) HWY_ATTR { return samples + block * size + k; }, x + k);
    transform_across<0>(x, turn, halfway);
    add_bins<0>(halfway, to);
    transform_across<1>(x, turn, halfway);
    add_bins<1>(halfway, to);
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(add_blocks);

void add_blocks(const float* samples, lag_spectrum& to)
{
    HWY_DYNAMIC_DISPATCH(add_blocks)(samples, to);
}

} // namespace gr::covsense::kernel::simd
#endif
