// SPDX-License-Identifier: GPL-3.0-or-later
#include "hermitian.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/hermitian.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"
#include "complex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

//! The real part of a^H b.
HWY_INLINE float dot(const planes& a, const planes& b, int count)
{
    vec sum = hn::Zero(d);
    for (int i = 0; i < count; i += lanes) {
        const auto x = complex::load(a, i), y = complex::load(b, i);
        sum = hn::MulAdd(x.re, y.re, hn::MulAdd(x.im, y.im, sum));
    }
    return sum_of(sum);
}

//! w = scale * (the sum over j of v[j] times row j), for the leading m by m block.
HWY_INLINE void combine_rows(planes a, int m, planes v, float scale, planes w)
{
    for (int i = 0; i < m; i += lanes) {
        vec rr = hn::Zero(d), ii = rr, ri = rr, ir = rr;
        for (int j = 0; j < m; ++j) {
            const auto row = complex::load(a, j * a.stride + i),
                       weight = complex::all(v, j);
            rr = hn::MulAdd(row.re, weight.re, rr);
            ii = hn::MulAdd(row.im, weight.im, ii);
            ri = hn::MulAdd(row.re, weight.im, ri);
            ir = hn::MulAdd(row.im, weight.re, ir);
        }
        const vec factor = hn::Set(d, scale);
        complex{ hn::Mul(factor, hn::Sub(rr, ii)), hn::Mul(factor, hn::Add(ri, ir)) }
            .first(m - i)
            .store(w, i);
    }
}

// Rows are taken for columns, which conjugates the matrix and keeps its eigenvalues.
void tridiagonalise(planes a, int size, planes work, float* diagonal, float* off_squared)
{
    constexpr float negligible = 1e-24f;
    const planes v = work.row(0), w = work.row(1);
    for (int m = size - 1; m >= 0; --m) {
        diagonal[m] = a.row(m).re[m];
        for (int i = 0; i < m; i += lanes)
            complex::load(a.row(m), i).first(m - i).store(v, i);
        const float energy = dot(v, v, m);
        off_squared[m] = energy + negligible;
        if (m < 2 || energy < negligible)
            continue;

        const float norm = std::sqrt(energy);
        const float last =
            std::sqrt(v.re[m - 1] * v.re[m - 1] + v.im[m - 1] * v.im[m - 1]);
        if (last > 1e-6f * norm) {
            v.re[m - 1] *= 1 + norm / last;
            v.im[m - 1] *= 1 + norm / last;
        } else {
            v.re[m - 1] += norm;
        }
        const float beta = 1 / (energy + norm * last);
        combine_rows(a, m, v, beta, w);
        const vec overlap = hn::Set(d, beta / 2 * dot(v, w, m));
        for (int i = 0; i < m; i += lanes)
            complex::load(w, i)
                .less(complex::load(v, i), { overlap, hn::Zero(d) })
                .store(w, i);
        for (int j = 0; j < m; ++j) {
            const auto vj = complex::all(v, j), wj = complex::all(w, j);
            for (int i = 0; i < m; i += lanes)
                complex::load(a, j * a.stride + i)
                    .less(complex::load(v, i), wj)
                    .less(complex::load(w, i), vj)
                    .store(a, j * a.stride + i);
        }
    }
}

void bisect(const float* diagonal,
            const float* off_squared,
            int size,
            float bound,
            float* values,
            float* work)
{
    const vec zero = hn::Zero(d), one = hn::Set(d, 1);
    for (int i = 0; i < size; i += lanes) {
        hn::StoreU(hn::Zero(d), d, values + i);
        hn::StoreU(hn::Sub(hn::Set(d, size - 1), hn::Iota(d, i)), d, work + i);
    }
    // Three probes quarter each interval. Their divisions overlap, so they cost as one.
    for (int round = 0; round < 12; ++round) {
        bound /= 4;
        const vec step = hn::Set(d, 2 * bound);
        for (int i = 0; i < size; i += lanes) {
            // The negative pivots of T - x I count the eigenvalues below x.
            const vec middle = hn::LoadU(d, values + i);
            const vec x[] = { hn::Sub(middle, step), middle, hn::Add(middle, step) };
            vec pivot[] = { one, one, one }, below[] = { zero, zero, zero };
            for (int j = 0; j < size; ++j)
                UNROLLED for (int p = 0; p < 3; ++p)
                {
                    pivot[p] = hn::Sub(hn::Sub(hn::Set(d, diagonal[j]), x[p]),
                                       hn::Div(hn::Set(d, off_squared[j]), pivot[p]));
                    below[p] = hn::Add(below[p],
                                       hn::IfThenElseZero(hn::Lt(pivot[p], zero), one));
                }
            vec move = hn::Set(d, 3 * bound);
            UNROLLED for (const vec count : below) move = hn::Sub(
                move, hn::IfThenElseZero(hn::Gt(count, hn::LoadU(d, work + i)), step));
            hn::StoreU(hn::Add(middle, move), d, values + i);
        }
    }
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(tridiagonalise);
HWY_EXPORT(bisect);

void tridiagonalise(planes a, int size, planes work, float* diagonal, float* off_squared)
{
    HWY_DYNAMIC_DISPATCH(tridiagonalise)(a, size, work, diagonal, off_squared);
}

void bisect(const float* diagonal,
            const float* off_squared,
            int size,
            float bound,
            float* values,
            float* work)
{
    HWY_DYNAMIC_DISPATCH(bisect)(diagonal, off_squared, size, bound, values, work);
}

} // namespace gr::covsense::kernel::simd
#endif
