// SPDX-License-Identifier: GPL-3.0-or-later
// What every kernel starts with. Included once for each instruction set, so it has no
// guard.

// Indices become constants, so that the arrays they index live in registers.
#define UNROLLED _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> d;
using vec = hn::Vec<hn::ScalableTag<float>>;
constexpr int lanes = hn::MaxLanes(d);

// A tile of sums has to stay in registers, of which these targets have 32, the others 16.
constexpr int tile_height = lanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

static HWY_INLINE float sum_of(vec v) { return hn::GetLane(hn::SumOfLanes(d, v)); }

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
