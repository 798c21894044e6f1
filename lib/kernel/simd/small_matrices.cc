// SPDX-License-Identifier: GPL-3.0-or-later
#include "small_matrices.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/small_matrices.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

//! Calls visit(tag, at) for the widest vectors that an even \p count of floats fills.
//! The last may overlap the one before.
template <int Width = lanes, class Visit>
static HWY_INLINE void each_vector(int count, const Visit& visit)
{
    if constexpr (Width > 2)
        if (count < Width)
            return each_vector<Width / 2>(count, visit);
    for (int at = 0; at < count; at += Width)
        visit(hn::CappedTag<float, Width>(), std::min(at, count - Width));
}

void mix_rows(
    const float* weights, int rows, int inner, const float* x, int columns, float* out)
{
    each_vector(columns, [&](auto tag, int at) HWY_ATTR {
        for (int i = 0; i < rows; ++i) {
            auto sum = hn::Zero(tag);
            for (int k = 0; k < inner; ++k)
                sum = hn::MulAdd(hn::Set(tag, weights[i * inner + k]),
                                 hn::LoadU(tag, x + k * columns + at),
                                 sum);
            hn::StoreU(sum, tag, out + i * columns + at);
        }
    });
}

void multiply(const std::complex<float>* a,
              const std::complex<float>* b,
              int size,
              std::complex<float>* out)
{
    each_vector(2 * size, [&](auto tag, int at) HWY_ATTR {
        for (int i = 0; i < size; ++i) {
            auto by_real = hn::Zero(tag), by_imaginary = by_real;
            for (int k = 0; k < size; ++k) {
                const auto row =
                    hn::LoadU(tag, reinterpret_cast<const float*>(b + k * size) + at);
                by_real = hn::MulAdd(hn::Set(tag, a[i * size + k].real()), row, by_real);
                by_imaginary =
                    hn::MulAdd(hn::Set(tag, a[i * size + k].imag()), row, by_imaginary);
            }
            const auto crossed = hn::Reverse2(tag, by_imaginary);
            hn::StoreU(hn::Add(by_real, hn::OddEven(crossed, hn::Neg(crossed))),
                       tag,
                       reinterpret_cast<float*>(out + i * size) + at);
        }
    });
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(mix_rows);
HWY_EXPORT(multiply);

void mix_rows(
    const float* weights, int rows, int inner, const float* x, int columns, float* out)
{
    HWY_DYNAMIC_DISPATCH(mix_rows)(weights, rows, inner, x, columns, out);
}

void multiply(const std::complex<float>* a,
              const std::complex<float>* b,
              int size,
              std::complex<float>* out)
{
    HWY_DYNAMIC_DISPATCH(multiply)(a, b, size, out);
}

} // namespace gr::covsense::kernel::simd
#endif
