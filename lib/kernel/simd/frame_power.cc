// SPDX-License-Identifier: GPL-3.0-or-later
// The samples are 64 rows of 16. Each column is transformed, as 8 x 8, and then each row.
#include "frame_power.h"

#include "products.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/frame_power.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"
#include "complex-inl.h"
#include "fourier-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

constexpr int rows = 64, columns = 16;

//! Each row has its real parts and then its imaginary parts.
struct alignas(64) grid {
    HWY_INLINE planes row(int index)
    {
        return { values[index], values[index] + columns, 0 };
    }

    float values[rows][2 * columns];
};

//! The row in which the columns' transforms leave a bin.
constexpr int row_of(int bin) { return bin % 8 * 8 + bin / 8; }

//! What joins the columns' transforms to the rows'.
static grid& twists()
{
    static grid table = [] {
        grid made;
        for (int bin = 0; bin < rows; ++bin)
            for (int c = 0; c < columns; ++c) {
                const auto twist =
                    std::polar(1.0, -2 * M_PI * bin * c / (rows * columns));
                made.row(row_of(bin)).re[c] = twist.real();
                made.row(row_of(bin)).im[c] = twist.imag();
            }
        return made;
    }();
    return table;
}

static HWY_INLINE void
transform_columns(const float* first, const float* second, const float* taper, grid& out)
{
    const turn_table& turn = turns();
    grid& twist = twists();
    complex bins[8];
    for (int n = 0; n < 8; ++n)
        for (int c = 0; c < columns; c += lanes) {
            const int at = n * columns + c;
            transform<8>(
                [&](int k) HWY_ATTR {
                    const float* const pairs =
                        (k < 4 ? first : second) + 2 * (at + k % 4 * 8 * columns);
                    const vec low = hn::LoadU(d, pairs),
                              high = hn::LoadU(d, pairs + lanes),
                              weight = hn::LoadU(d, taper + at + k * 8 * columns);
                    return complex{ hn::Mul(hn::ConcatEven(d, high, low), weight),
                                    hn::Mul(hn::ConcatOdd(d, high, low), weight) };
                },
                bins);
            UNROLLED for (int k = 0; k < 8; ++k)(
                k ? turned_back(bins[k], turn[k * n * turn_steps / rows]) : bins[k])
                .store(out.row(8 * k + n), c);
        }
    for (int top = 0; top < rows; top += 8)
        for (int c = 0; c < columns; c += lanes) {
            transform<8>(
                [&](int n) HWY_ATTR { return complex::load(out.row(top + n), c); }, bins);
            UNROLLED for (int k = 0; k < 8;
                          ++k)(bins[k] * complex::load(twist.row(top + k), c))
                .store(out.row(top + k), c);
        }
}

void frame_power(const std::complex<float>* first,
                 const std::complex<float>* second,
                 const float* taper,
                 float* power,
                 std::complex<float>* centre)
{
    const turn_table& turn = turns();
    grid halfway;
    transform_columns(reinterpret_cast<const float*>(first),
                      reinterpret_cast<const float*>(second),
                      taper,
                      halfway);
    float re[2 * rows], im[2 * rows]; // the 64 bins on each side of the middle
    for (int bin = 0; bin < rows; bin += lanes) {
        vec x[2 * columns];
        for (int c = 0; c < 2 * columns; c += lanes)
            transpose([&](int k) HWY_ATTR { return halfway.values[row_of(bin + k)] + c; },
                      x + c);
        complex even[8], odd[8];
        const auto column = [&](int c)
                                HWY_ATTR { return complex{ x[c], x[columns + c] }; };
        transform<8>(column, even, 0, 2);
        transform<8>(column, odd, 1, 2);
        UNROLLED for (int k = 0; k < 8; ++k)
        {
            complex low = even[k],
                    high =
                        k ? turned_back(odd[k], turn[k * turn_steps / columns]) : odd[k];
            butterfly(low, high, 0);
            hn::StoreU(low.norm(), d, power + k * rows + bin);
            hn::StoreU(high.norm(), d, power + (k + 8) * rows + bin);
            if (k == 7)
                low.store({ re, im, 0 }, bin);
            if (k == 0)
                high.store({ re, im, 0 }, rows + bin);
        }
    }
    for (int k = 0; k < 3; ++k)
        centre[k] = { re[rows - 1 + k], im[rows - 1 + k] };
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(frame_power);

void frame_power(const std::complex<float>* first,
                 const std::complex<float>* second,
                 const float* taper,
                 float* power,
                 std::complex<float>* centre)
{
    HWY_DYNAMIC_DISPATCH(frame_power)(first, second, taper, power, centre);
}

} // namespace gr::covsense::kernel::simd
#endif
