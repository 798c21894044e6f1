// SPDX-License-Identifier: GPL-3.0-or-later
#include "frame_transform.h"

#include "../simd/cells.h"
#include "../simd/frames.h"

namespace gr::covsense::kernel {

using constants::frame_length;

Eigen::ArrayXf centring_taper(int size, float tapered)
{
    const int ramp = int(tapered * size / 2);
    Eigen::ArrayXf window = Eigen::ArrayXf::Ones(size);
    window.head(ramp) =
        (Eigen::ArrayXf::LinSpaced(ramp, 0, ramp - 1) * float(pi / (tapered * size)))
            .sin()
            .square();
    window.tail(ramp - 1) = window.segment(1, ramp - 1).reverse();
    const float scale = 1 / std::sqrt(window.square().sum());
    Eigen::ArrayXf pairs(2 * size);
    for (int n = 0; n < size; ++n)
        pairs[2 * n] = pairs[2 * n + 1] = window[n] * (n % 2 ? -scale : scale);
    return pairs;
}

frame_transform::frame_transform()
    : d_fft(frame_length), d_taper(centring_taper(frame_length, 1))
{
}

void frame_transform::operator()(const cfloat* first,
                                 int count,
                                 const cfloat* rest,
                                 raw_frame& out)
{
    const auto taper = [&](const cfloat* samples, int from, int to) {
        const auto* values = reinterpret_cast<const float*>(samples);
        simd::taper_frames(&values,
                           1,
                           2 * (to - from),
                           0,
                           d_taper.data() + 2 * from,
                           reinterpret_cast<float*>(d_fft.in() + from));
    };
    taper(first, 0, count);
    if (count < frame_length)
        taper(rest, count, frame_length);
    const cfloat* const bins = d_fft.run();
    simd::mix_powers(bins, frame_length, 1, false, out.power.data());
    std::copy_n(bins + frame_length / 2 - 1, out.centre.size(), out.centre.begin());
}

} // namespace gr::covsense::kernel
