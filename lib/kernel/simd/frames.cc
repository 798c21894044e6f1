// SPDX-License-Identifier: GPL-3.0-or-later
#include "frames.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/frames.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

void taper_frames(const float* const* frames,
                  int count,
                  int floats,
                  std::complex<float> offset,
                  const float* taper,
                  float* out)
{
    const vec offsets = hn::OddEven(hn::Set(d, offset.imag()), hn::Set(d, offset.real()));
    for (int k = 0; k < count; ++k, out += floats) {
        const float* const x = frames[k];
        int i = 0;
        for (; i + lanes <= floats; i += lanes)
            hn::StoreU(
                hn::Mul(hn::LoadU(d, taper + i), hn::Sub(hn::LoadU(d, x + i), offsets)),
                d,
                out + i);
        for (; i < floats; ++i)
            out[i] = taper[i] * (x[i] - (i % 2 ? offset.imag() : offset.real()));
    }
}

void add_squares(const float* frames, int count, int floats, float* sums)
{
    int i = 0;
    for (; i + lanes <= floats; i += lanes) {
        vec sum = hn::LoadU(d, sums + i);
        for (int k = 0; k < count; ++k) {
            const vec value = hn::LoadU(d, frames + k * floats + i);
            sum = hn::MulAdd(value, value, sum);
        }
        hn::StoreU(sum, d, sums + i);
    }
    for (; i < floats; ++i)
        for (int k = 0; k < count; ++k)
            sums[i] += frames[k * floats + i] * frames[k * floats + i];
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(taper_frames);
HWY_EXPORT(add_squares);

void taper_frames(const float* const* frames,
                  int count,
                  int floats,
                  std::complex<float> offset,
                  const float* taper,
                  float* out)
{
    HWY_DYNAMIC_DISPATCH(taper_frames)(frames, count, floats, offset, taper, out);
}

void add_squares(const float* frames, int count, int floats, float* sums)
{
    HWY_DYNAMIC_DISPATCH(add_squares)(frames, count, floats, sums);
}

} // namespace gr::covsense::kernel::simd
#endif
