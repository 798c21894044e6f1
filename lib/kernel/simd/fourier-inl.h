// SPDX-License-Identifier: GPL-3.0-or-later
// Short Fourier transforms, one in each lane. Included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

constexpr int turn_steps = 128;
using turn_table = std::array<std::complex<float>, turn_steps>;

//! exp(2 pi i k / turn_steps)
static const turn_table& turns()
{
    static const turn_table table = [] {
        turn_table made;
        for (int k = 0; k < turn_steps; ++k)
            made[k] = std::polar(1.0, 2 * M_PI * k / turn_steps);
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

//! Writes the columns of the lanes x lanes floats whose rows are at row(k).
template <class Row>
static HWY_INLINE void transpose(const Row& row, vec* columns)
{
    vec rows[lanes], dealt[lanes];
    UNROLLED for (int k = 0; k < lanes; ++k) rows[k] = hn::LoadU(d, row(k));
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

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
