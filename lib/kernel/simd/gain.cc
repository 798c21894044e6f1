// SPDX-License-Identifier: GPL-3.0-or-later
#include "gain.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/gain.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

// Samples stay interleaved. The gain's real and imaginary parts each weight a sum of
// their own, and the second is multiplied by j once, at the end.
HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

//! Height outputs from \p top, for Width vectors from float \p n.
template <bool Complex, int Height, int Width, class Load>
HWY_INLINE void
map_tile(const gain_view& map, Load load, float* const* x, int top, std::int64_t n)
{
    const int inputs = map.inputs;
    const std::complex<float>* gain = map.gain + top * inputs;
    vec re[Height * Width], im[Height * Width];
    UNROLLED for (int t = 0; t < Height * Width; ++t)
    {
        const std::complex<float> offset = map.offset[top + t / Width];
        re[t] = hn::Set(d, offset.real());
        if (Complex)
            re[t] = hn::OddEven(hn::Set(d, offset.imag()), re[t]);
        im[t] = hn::Zero(d);
    }
    for (int input = 0; input < inputs; ++input) {
        vec samples[Width];
        UNROLLED for (int v = 0; v < Width; ++v) samples[v] = load(input, v);
        UNROLLED for (int i = 0; i < Height; ++i)
        {
            const std::complex<float>& weight = gain[i * inputs + input];
            const vec real = hn::Set(d, weight.real()), imag = hn::Set(d, weight.imag());
            UNROLLED for (int v = 0; v < Width; ++v)
            {
                const int t = i * Width + v;
                re[t] = hn::MulAdd(real, samples[v], re[t]);
                if (Complex)
                    im[t] = hn::MulAdd(imag, samples[v], im[t]);
            }
        }
    }
    const vec signs = hn::OddEven(hn::Set(d, 1), hn::Set(d, -1));
    UNROLLED for (int t = 0; t < Height * Width; ++t)
        hn::StoreU(Complex ? hn::MulAdd(hn::Reverse2(d, im[t]), signs, re[t]) : re[t],
                   d,
                   x[top + t / Width] + n + t % Width * lanes);
}

//! Up to Height outputs from \p top.
template <bool Complex, int Height, int Width, class Load>
HWY_INLINE void
map_band(const gain_view& map, Load load, float* const* x, int top, std::int64_t n)
{
    if constexpr (Height > 1)
        if (map.outputs - top < Height)
            return map_band<Complex, Height - 1, Width>(map, load, x, top, n);
    map_tile<Complex, Height, Width>(map, load, x, top, n);
}

template <bool Complex, int Height>
void map_rows(const gain_view& map,
              const float* const* y,
              float* const* x,
              std::int64_t floats)
{
    // As wide as registers allow: a tile of few sums waits for each.
    constexpr int width = !Complex || Height == 1 ? 4
                          : Height == 4           ? 3
                                                  : 2,
                  step = width * lanes;
    // Rows that are a power of two apart evict one another, so further bands of outputs
    // read a packed copy that the first band makes.
    const bool packing = map.outputs > Height;
    buffer<float> storage(packing ? map.inputs * step : 0);
    float* const packed = storage.data();

    const auto map_column = [&](std::int64_t n) HWY_ATTR {
        const auto from_rows = [=](int input, int v) HWY_ATTR {
            return hn::LoadU(d, y[input] + n + v * lanes);
        };
        if (!packing)
            return map_band<Complex, Height, width>(map, from_rows, x, 0, n);
        const auto copying = [=](int input, int v) HWY_ATTR {
            const vec samples = from_rows(input, v);
            hn::Store(samples, d, packed + input * step + v * lanes);
            return samples;
        };
        const auto from_copy = [=](int input, int v) HWY_ATTR {
            return hn::Load(d, packed + input * step + v * lanes);
        };
        map_tile<Complex, Height, width>(map, copying, x, 0, n);
        for (int top = Height; top < map.outputs; top += Height)
            map_band<Complex, Height, width>(map, from_copy, x, top, n);
    };

    // The second tile overlaps the first so as to be aligned, and the last so as to fit.
    const int misaligned = reinterpret_cast<std::uintptr_t>(y[0]) / 8 % (lanes / 2) * 2;
    for (std::int64_t n = -misaligned; n < floats; n += step)
        map_column(std::clamp<std::int64_t>(n, 0, floats - step));
}

void apply_gain(const gain_view& map,
                const float* const* y,
                float* const* x,
                std::int64_t floats)
{
    if (map.real)
        map_rows<false, tile_height>(map, y, x, floats);
    else if (map.outputs == 1)
        map_rows<true, 1>(map, y, x, floats);
    else
        map_rows<true, tile_height>(map, y, x, floats);
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel::simd {

HWY_EXPORT(apply_gain);

void apply_gain(const gain_view& map,
                const float* const* y,
                float* const* x,
                std::int64_t floats)
{
    HWY_DYNAMIC_DISPATCH(apply_gain)(map, y, x, floats);
}

} // namespace gr::covsense::kernel::simd
#endif
