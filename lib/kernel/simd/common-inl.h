// SPDX-License-Identifier: GPL-3.0-or-later
// What every kernel starts with. Included once for each instruction set, so it has no
// guard.

// Indices become constants, so that the arrays they index live in registers.
#define UNROLLED _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> d;
// A struct of these declares its default constructor. GCC does not build an implicit one
// for the target, which fails on Arm.
using vec = hn::Vec<hn::ScalableTag<float>>;
constexpr int lanes = hn::MaxLanes(d);

// A tile of sums has to stay in registers, of which these targets have 32, the others 16.
constexpr int tile_height = lanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

static HWY_INLINE float sum_of(vec v) { return hn::GetLane(hn::SumOfLanes(d, v)); }

static HWY_INLINE float max_of(vec v) { return hn::GetLane(hn::MaxOfLanes(d, v)); }

//! Each lane gets the one below it, and the first the last.
static HWY_INLINE vec rotate_up(vec v)
{
    const hn::RebindToSigned<decltype(d)> whole;
    const auto below = hn::And(hn::Iota(whole, lanes - 1), hn::Set(whole, lanes - 1));
    return hn::TableLookupLanes(v, hn::IndicesFromVec(d, below));
}

//! Adds neighbouring lanes until each of Span vectors, Count of them given, has its
//! share.
template <int Count, int Span>
static HWY_INLINE vec folded(const vec* v)
{
    if constexpr (Count <= 0) {
        return hn::Zero(d);
    } else if constexpr (Span == 1) {
        return *v;
    } else {
        const vec low = folded<Count, Span / 2>(v),
                  high =
                      folded<Count - Span / 2, Span / 2>(v + std::min(Count, Span / 2));
        return hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
    }
}

//! The sum_of() each of Count vectors, in a third of the time.
template <int Count>
struct lane_sums {
    float of[(Count + lanes - 1) / lanes * lanes];

    HWY_INLINE explicit lane_sums(const vec* v) { fill<0>(v); }

private:
    template <int First>
    HWY_INLINE void fill(const vec* v)
    {
        hn::StoreU(folded<Count - First, lanes>(v + First), d, of + First);
        if constexpr (First + lanes < Count)
            fill<First + lanes>(v);
    }
};

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
