// SPDX-License-Identifier: GPL-3.0-or-later
#include "products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/diagonals.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"
#include "complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

// An entry is its lag's sum over the window, less a few products at the two ends. Each
// step down a diagonal drops one more product at the head, and one fewer at the tail.
void fill_diagonals(const window_ends& a,
                    const window_ends& b,
                    int lags,
                    int first,
                    planes work,
                    const mirrored_blocks& out)
{
    constexpr int band = 8; // rows that are mirrored together, a cache line at a time
    const planes sums = work.row(0), ends = work.row(1);
    auto* const row = reinterpret_cast<std::complex<float>*>(work.row(2).re);
    for (int k = 0; k < lags; k += lanes) {
        complex sum{ hn::Zero(d), hn::Zero(d) };
        for (int j = 0; j + k < lags - 1; ++j)
            sum = sum.less(complex::load(a.tail, j + k), complex::all(b.tail, j));
        sum.store(ends, k);
    }
    for (int top = 0; top < lags; top += band) {
        const int bottom = std::min(lags, top + band);
        for (int j = top; j < bottom; ++j) {
            const complex gained = -complex::all(b.tail, j),
                          lost = complex::all(b.head, j);
            for (int k = 0; j + k < lags; k += lanes) {
                const complex sum = complex::load(sums, k), end = complex::load(ends, k);
                hn::StoreInterleaved2(hn::Add(sum.re, end.re),
                                      hn::Neg(hn::Add(sum.im, end.im)),
                                      d,
                                      reinterpret_cast<float*>(row + k));
                end.less(complex::load(a.tail, j + k), gained)
                    .less(complex::load(a.head, j + k), lost)
                    .store(ends, k);
            }
            std::copy(
                row + first, row + lags - j, out.upper + j * out.stride + j + first);
        }
        for (int i = top; i < lags; ++i)
            for (int j = top; j < std::min(bottom, i + 1 - first); ++j)
                out.lower[i * out.stride + j] = std::conj(out.upper[j * out.stride + i]);
    }
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(fill_diagonals);

void fill_diagonals(const window_ends& a,
                    const window_ends& b,
                    int lags,
                    int first,
                    planes work,
                    const mirrored_blocks& out)
{
    HWY_DYNAMIC_DISPATCH(fill_diagonals)(a, b, lags, first, work, out);
}

} // namespace gr::covsense::kernel::simd
#endif
