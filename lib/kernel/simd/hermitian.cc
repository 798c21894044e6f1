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

/*!
 * \brief The leading minors of T - x I, whose changes of sign count the eigenvalues below
 * x.
 *
 * Each follows from the two before by one multiply-add. Their ratios would need no
 * rescaling, but a division, which takes four times as long.
 */
struct sturm_sequence {
    HWY_INLINE sturm_sequence()
        : latest(hn::Set(d, 1)), before(hn::Zero(d)), changes(hn::Zero(whole()))
    {
    }
    using whole = hn::RebindToUnsigned<hn::ScalableTag<float>>;

    HWY_INLINE void extend(vec diagonal, vec off_squared)
    {
        const vec next = hn::MulSub(diagonal, latest, hn::Mul(off_squared, before));
        changes = hn::Add(
            changes, hn::ShiftRight<31>(hn::BitCast(whole(), hn::Xor(next, latest))));
        before = latest;
        latest = next;
    }
    //! By the power of two that brings them to about 1.
    HWY_INLINE void rescale()
    {
        const auto exponent =
            hn::And(hn::BitCast(whole(), hn::Max(hn::Abs(latest), hn::Abs(before))),
                    hn::Set(whole(), 0xffu << 23));
        const vec factor =
            hn::BitCast(d, hn::Sub(hn::Set(whole(), 254u << 23), exponent));
        latest = hn::Mul(latest, factor);
        before = hn::Mul(before, factor);
    }

    vec latest, before;
    hn::Vec<whole> changes;
};

void bisect(const float* diagonal, const float* off_squared, int size, float* values)
{
    for (int i = 0; i < size; i += lanes) {
        const vec wanted = hn::Sub(hn::Set(d, size - 1), hn::Iota(d, i));
        vec middle = hn::Zero(d);
        // Three probes quarter each interval. Their steps overlap, so they cost as one.
        for (float reach = bisection_bound / 4; reach > 0x1p-25f * bisection_bound;
             reach /= 4) {
            const vec step = hn::Set(d, 2 * reach);
            const vec x[] = { hn::Sub(middle, step), middle, hn::Add(middle, step) };
            sturm_sequence minors[3];
            for (int j = 0; j < size; ++j)
                UNROLLED for (int p = 0; p < 3; ++p)
                {
                    if (j % 4 == 0 && j > 0)
                        minors[p].rescale();
                    minors[p].extend(hn::Sub(hn::Set(d, diagonal[j]), x[p]),
                                     hn::Set(d, off_squared[j]));
                }
            vec move = hn::Set(d, 3 * reach);
            UNROLLED for (const sturm_sequence& each : minors) move = hn::Sub(
                move,
                hn::IfThenElseZero(
                    hn::Gt(hn::ConvertTo(d,
                                         hn::BitCast(hn::RebindToSigned<decltype(d)>(),
                                                     each.changes)),
                           wanted),
                    step));
            middle = hn::Add(middle, move);
        }
        hn::StoreU(middle, d, values + i);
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

void bisect(const float* diagonal, const float* off_squared, int size, float* values)
{
    HWY_DYNAMIC_DISPATCH(bisect)(diagonal, off_squared, size, values);
}

} // namespace gr::covsense::kernel::simd
#endif
