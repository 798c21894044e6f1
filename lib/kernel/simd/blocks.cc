// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/blocks.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

constexpr int per_block = block_floats / lanes;

//! Whole blocks of lanes, so that even and odd floats keep apart on every target.
struct block {
    HWY_INLINE block() {}

    vec part[per_block];

    template <class Value>
    static HWY_INLINE block of(Value value_at)
    {
        float floats[block_floats];
        for (int i = 0; i < block_floats; ++i)
            floats[i] = value_at(i);
        block made;
        for (int p = 0; p < per_block; ++p)
            made.part[p] = hn::LoadU(d, floats + p * lanes);
        return made;
    }
};

std::complex<float> sum_about(const float* x, int blocks, std::complex<float> origin)
{
    const vec origins = hn::OddEven(hn::Set(d, origin.imag()), hn::Set(d, origin.real())),
              zero = hn::Zero(d);
    block sums = block::of([](int) { return 0.f; });
    for (int b = 0; b < blocks; ++b)
        for (int p = 0; p < per_block; ++p)
            sums.part[p] =
                hn::Add(sums.part[p],
                        hn::Sub(hn::LoadU(d, x + b * block_floats + p * lanes), origins));
    for (int p = 1; p < per_block; ++p)
        sums.part[0] = hn::Add(sums.part[0], sums.part[p]);
    return { sum_of(hn::OddEven(zero, sums.part[0])),
             sum_of(hn::OddEven(sums.part[0], zero)) };
}

void subtract_offset(const float* x,
                     std::int64_t floats,
                     std::complex<float> offset,
                     float* out)
{
    const vec offsets = hn::OddEven(hn::Set(d, offset.imag()), hn::Set(d, offset.real()));
    std::int64_t n = 0;
    for (; n + lanes <= floats; n += lanes)
        hn::StoreU(hn::Sub(hn::LoadU(d, x + n), offsets), d, out + n);
    for (; n < floats; ++n)
        out[n] = x[n] - (n % 2 ? offset.imag() : offset.real());
}

line_pair weighted_sums(const float* x, int blocks, const float* weights)
{
    // The slope is split into a part between blocks and a part within them.
    block plain = block::of([](int) { return 0.f; }), between = plain;
    for (int b = 0; b < blocks; ++b) {
        const vec weight = hn::Set(d, weights[b]);
        const vec moment = hn::Set(d, weights[b] * float(b * (block_floats / 2)));
        for (int p = 0; p < per_block; ++p) {
            const vec value = hn::LoadU(d, x + b * block_floats + p * lanes);
            plain.part[p] = hn::MulAdd(weight, value, plain.part[p]);
            between.part[p] = hn::MulAdd(moment, value, between.part[p]);
        }
    }
    float level[block_floats], slope[block_floats];
    for (int p = 0; p < per_block; ++p) {
        hn::StoreU(plain.part[p], d, level + p * lanes);
        hn::StoreU(between.part[p], d, slope + p * lanes);
    }
    line_pair sums{};
    for (int i = 0; i < block_floats; ++i) {
        sums.level[i % 2] += level[i];
        sums.slope[i % 2] += slope[i] + float(i / 2) * level[i];
    }
    return sums;
}

void subtract_and_scale(const float* x,
                        int blocks,
                        const line_pair& line,
                        const float* gains,
                        float* out,
                        float* energies)
{
    const block slope = block::of([&](int i) { return line.slope[i % 2]; });
    const block first = block::of(
        [&](int i) { return line.level[i % 2] + float(i / 2) * line.slope[i % 2]; });
    for (int b = 0; b < blocks; ++b) {
        const vec gain = hn::Set(d, gains[b]),
                  start = hn::Set(d, float(b * (block_floats / 2)));
        vec energy = hn::Zero(d);
        for (int p = 0; p < per_block; ++p) {
            const int at = b * block_floats + p * lanes;
            const vec offset = hn::MulAdd(start, slope.part[p], first.part[p]);
            const vec value = hn::Mul(gain, hn::Sub(hn::LoadU(d, x + at), offset));
            hn::StoreU(value, d, out + at);
            energy = hn::MulAdd(value, value, energy);
        }
        energies[b] = sum_of(energy);
    }
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(weighted_sums);
HWY_EXPORT(subtract_and_scale);
HWY_EXPORT(sum_about);
HWY_EXPORT(subtract_offset);

void subtract_offset(const float* x,
                     std::int64_t floats,
                     std::complex<float> offset,
                     float* out)
{
    HWY_DYNAMIC_DISPATCH(subtract_offset)(x, floats, offset, out);
}

std::complex<float> sum_about(const float* x, int blocks, std::complex<float> origin)
{
    return HWY_DYNAMIC_DISPATCH(sum_about)(x, blocks, origin);
}

line_pair weighted_sums(const float* x, int blocks, const float* weights)
{
    return HWY_DYNAMIC_DISPATCH(weighted_sums)(x, blocks, weights);
}

void subtract_and_scale(const float* x,
                        int blocks,
                        const line_pair& line,
                        const float* gains,
                        float* out,
                        float* energies)
{
    HWY_DYNAMIC_DISPATCH(subtract_and_scale)(x, blocks, line, gains, out, energies);
}

} // namespace gr::covsense::kernel::simd
#endif
