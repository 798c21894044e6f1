// SPDX-License-Identifier: GPL-3.0-or-later
#include "lag_spectrum.h"

#include "products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/lag_spectrum.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"
#include "complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

constexpr int size = lag_spectrum::size;
using turn_table = std::array<std::complex<float>, size>;

//! exp(2 pi i k / size)
static const turn_table& turns()
{
    static const turn_table table = [] {
        turn_table made;
        for (int k = 0; k < size; ++k)
            made[k] = std::polar(1.0, 2 * M_PI * k / size);
        return made;
    }();
    return table;
}

//! x conj(turn)
static HWY_INLINE complex turned_back(const complex& x, std::complex<float> turn)
{
    const vec re = hn::Set(d, turn.real()), im = hn::Set(d, turn.imag());
    return { hn::MulAdd(x.im, im, hn::Mul(x.re, re)),
             hn::NegMulAdd(x.re, im, hn::Mul(x.im, re)) };
}

//! Writes a + b w and a - b w, for w that many eighths of a turn back.
static HWY_INLINE void butterfly(complex& a, complex& b, int eighths)
{
    const complex first = a;
    const vec sum = hn::Add(b.re, b.im), difference = hn::Sub(b.im, b.re),
              scale = hn::Set(d, eighths % 2 ? M_SQRT1_2 : 1);
    const complex turned = eighths == 0   ? b
                           : eighths == 1 ? complex{ sum, difference }
                           : eighths == 2 ? complex{ b.im, b.re }
                                          : complex{ difference, sum };
    a.re = eighths % 2 ? hn::MulAdd(turned.re, scale, first.re)
                       : hn::Add(first.re, turned.re);
    b.re = eighths % 2 ? hn::NegMulAdd(turned.re, scale, first.re)
                       : hn::Sub(first.re, turned.re);
    a.im = eighths % 2 ? hn::MulAdd(turned.im, scale, first.im)
                       : hn::Add(first.im, turned.im);
    b.im = eighths % 2 ? hn::NegMulAdd(turned.im, scale, first.im)
                       : hn::Sub(first.im, turned.im);
    if (eighths >= 2)
        std::swap(a.im, b.im);
}

//! The transform, lane by lane, of the Size vectors that \p load gives.
template <int Size, class Load>
static HWY_INLINE void
transform(const Load& load, complex* out, int first = 0, int step = 1)
{
    if constexpr (Size == 1) {
        *out = load(first);
    } else {
        transform<Size / 2>(load, out, first, 2 * step);
        transform<Size / 2>(load, out + Size / 2, first + step, 2 * step);
        UNROLLED for (int k = 0; k < Size / 2; ++k)
            butterfly(out[k], out[k + Size / 2], k * 8 / Size);
    }
}

//! Writes the columns of the lanes x lanes floats at \p x, whose rows are blocks.
static HWY_INLINE void transpose(const float* x, vec* columns)
{
    vec rows[lanes], dealt[lanes];
    UNROLLED for (int k = 0; k < lanes; ++k) rows[k] = hn::LoadU(d, x + k * size);
    UNROLLED for (int round = 1; round < lanes; round *= 2)
    {
        UNROLLED for (int k = 0; k < lanes / 2; ++k)
        {
            dealt[k] = hn::ConcatEven(d, rows[2 * k + 1], rows[2 * k]);
            dealt[k + lanes / 2] = hn::ConcatOdd(d, rows[2 * k + 1], rows[2 * k]);
        }
        UNROLLED for (int k = 0; k < lanes; ++k) rows[k] = dealt[k];
    }
    UNROLLED for (int k = 0; k < lanes; ++k) columns[k] = rows[k];
}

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
        transpose(samples + k, x + k);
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
