// SPDX-License-Identifier: GPL-3.0-or-later
// A vector of complex values from planes. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

struct complex {
    vec re, im;

    HWY_INLINE complex() {}
    HWY_INLINE complex(vec re, vec im) : re(re), im(im) {}

    static HWY_INLINE complex load(const planes& x, int at)
    {
        return { hn::LoadU(d, x.re + at), hn::LoadU(d, x.im + at) };
    }
    static HWY_INLINE complex all(const planes& x, int at)
    {
        return { hn::Set(d, x.re[at]), hn::Set(d, x.im[at]) };
    }
    HWY_INLINE void store(const planes& x, int at) const
    {
        hn::StoreU(re, d, x.re + at);
        hn::StoreU(im, d, x.im + at);
    }
    HWY_INLINE complex first(int count) const
    {
        const auto keep = hn::FirstN(d, count);
        return { hn::IfThenElseZero(keep, re), hn::IfThenElseZero(keep, im) };
    }
    HWY_INLINE complex operator-() const { return { hn::Neg(re), hn::Neg(im) }; }
    HWY_INLINE complex operator*(const complex& b) const
    {
        return { hn::NegMulAdd(im, b.im, hn::Mul(re, b.re)),
                 hn::MulAdd(re, b.im, hn::Mul(im, b.re)) };
    }
    HWY_INLINE vec norm() const { return hn::MulAdd(re, re, hn::Mul(im, im)); }
    //! This less a conj(b).
    HWY_INLINE complex less(const complex& a, const complex& b) const
    {
        return { hn::NegMulAdd(a.im, b.im, hn::NegMulAdd(a.re, b.re, re)),
                 hn::MulAdd(a.re, b.im, hn::NegMulAdd(a.im, b.re, im)) };
    }
};

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
