// SPDX-License-Identifier: GPL-3.0-or-later
#include "products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/channel_products.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

// These read interleaved samples where they lie. Lane by lane, a b sums to the real part
// of a conj(b), and a swapped(b) to its imaginary part once the even lanes are negated.
HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

//! Calls step(load) for each vector of the rows; the last one overlaps, and is masked.
template <class Step>
HWY_INLINE void each_vector(int floats, Step step)
{
    int n = 0;
    for (; n + lanes <= floats; n += lanes)
        step([n](const float* row) HWY_ATTR { return hn::LoadU(d, row + n); });
    if (n < floats)
        step([=](const float* row) HWY_ATTR {
            return hn::IfThenZeroElse(hn::FirstN(d, n + lanes - floats),
                                      hn::LoadU(d, row + floats - lanes));
        });
}

//! Height rows against Width rows. If they are the same rows, the lower triangle of each
//! Group of them.
template <bool Complex, int Height, int Width, bool Triangle, int Group = Height>
void add_tile(const float* const* rows,
              int top,
              int left,
              int floats,
              std::complex<double>* sums,
              int channels)
{
    const float *down[Height], *across[Width];
    std::copy_n(rows + top, Height, down);
    std::copy_n(rows + left, Width, across);
    constexpr int parts = Complex ? 2 : 1,
                  pairs = Triangle ? Height * (Group + 1) / 2 : Height * Width;
    const auto place = [](int i, int j) {
        const int row = i % Group, before = (i - row) * (Group + 1) / 2;
        return parts *
               (Triangle ? before + row * (row + 1) / 2 + j % Group : i * Width + j);
    };
    vec tile[parts * pairs];
    UNROLLED for (vec& sum : tile) sum = hn::Zero(d);
    each_vector(floats, [&](auto load) HWY_ATTR __attribute__((always_inline)) {
        vec a[Height];
        UNROLLED for (int i = 0; i < Height; ++i) a[i] = load(down[i]);
        UNROLLED for (int j = 0; j < Width; ++j)
        {
            const vec b = Triangle ? a[j % Height] : load(across[j]),
                      swapped = hn::Reverse2(d, b);
            const int end = Triangle ? (j / Group + 1) * Group : Height;
            UNROLLED for (int i = Triangle ? j : 0; i < end; ++i)
            {
                vec* const sum = tile + place(i, j);
                sum[0] = hn::MulAdd(a[i], b, sum[0]);
                if (Complex && !(Triangle && i == j))
                    sum[1] = hn::MulAdd(a[i], swapped, sum[1]);
            }
        }
    });
    if constexpr (Complex)
        UNROLLED for (int t = 1; t < 2 * pairs; t += 2) tile[t] =
            hn::OddEven(tile[t], hn::Neg(tile[t]));
    const lane_sums<parts * pairs> total(tile);
    UNROLLED for (int i = 0; i < Height; ++i)
        UNROLLED for (int j = Triangle ? i - i % Group : 0;
                      j < (Triangle ? i + 1 : Width);
                      ++j) sums[(top + i) * channels + left + j] +=
        std::complex<double>(total.of[place(i, j)],
                             Complex ? total.of[place(i, j) + 1] : 0);
}

//! Up to Height rows from \p top, against themselves and every row before them.
template <bool Complex, int Height>
void add_band(const float* const* rows,
              int top,
              int floats,
              std::complex<double>* sums,
              int channels)
{
    if constexpr (Height > 1)
        if (channels - top < Height)
            return add_band<Complex, Height - 1>(rows, top, floats, sums, channels);
    // A triangle of two has too few sums to hide their latency, so two go together.
    const int pair = top / 4 * 4;
    if (tile_height != 2 || pair + 4 > channels)
        add_tile<Complex, Height, Height, true>(rows, top, top, floats, sums, channels);
    else if (top == pair)
        add_tile<Complex, 4, 4, true, 2>(rows, top, top, floats, sums, channels);
    constexpr int width = Complex ? 2 : tile_height;
    for (int left = 0; left < top; left += width)
        add_tile<Complex, Height, width, false>(rows, top, left, floats, sums, channels);
}

void add_channel_products(const float* const* rows,
                          int channels,
                          bool real,
                          int floats,
                          std::complex<double>* sums)
{
    // Five antennas are common, and their triangle just fits 32 registers.
    if (channels == 5 && !real && tile_height == 4)
        return add_tile<true, 5, 5, true>(rows, 0, 0, floats, sums, channels);
    for (int top = 0; top < channels; top += tile_height)
        (real ? add_band<false, tile_height>
              : add_band<true, tile_height>)(rows, top, floats, sums, channels);
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(add_channel_products);

void add_channel_products(const float* const* rows,
                          int channels,
                          bool real,
                          int floats,
                          std::complex<double>* sums)
{
    HWY_DYNAMIC_DISPATCH(add_channel_products)(rows, channels, real, floats, sums);
}

} // namespace gr::covsense::kernel::simd
#endif
