// SPDX-License-Identifier: GPL-3.0-or-later
#include "frame_transform.h"

#include "../simd/frame_power.h"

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
    : d_taper(centring_taper(frame_length, 1)(Eigen::seqN(0, frame_length, 2)))
{
    static_assert(frame_length == 1024, "as simd::frame_power() assumes");
}

void frame_transform::operator()(const cfloat* first,
                                 const cfloat* second,
                                 raw_frame& out) const
{
    simd::frame_power(first, second, d_taper.data(), out.power.data(), out.centre.data());
}

} // namespace gr::covsense::kernel
