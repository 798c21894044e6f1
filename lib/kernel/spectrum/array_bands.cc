// SPDX-License-Identifier: GPL-3.0-or-later
#include "array_bands.h"

#include "../simd/small_matrices.h"

namespace gr::covsense::kernel {

array_bands::array_bands(const moment_layout& layout)
    : d_channels(layout.shape.channels),
      d_lags(std::min(layout.matrix_lags, lags_for(d_channels))),
      d_by_lag(2 * d_lags - 1, d_channels * d_channels)
{
    // Triangular lag windows: parts about a half and a fifth of the band wide.
    std::vector<int> lengths{ 1 };
    if (d_lags > 4)
        lengths.push_back(3);
    if (d_lags > 1)
        lengths.push_back(d_lags);
    for (const int length : lengths) {
        family& added = d_families.emplace_back();
        added.first = d_parts;
        added.count = length == 1 ? 1 : 2 * length;
        const Eigen::ArrayXf lags = Eigen::ArrayXf::LinSpaced(length, 0, length - 1),
                             taper = 1 - lags / length;
        added.variance = 2 * taper.square().sum() - 1;
        added.templates.resize(added.count, 2 * length - 1);
        for (int position = 0; position < added.count; ++position)
            for (int k = 0; k < length; ++k) {
                const cfloat turn =
                    std::polar<float>(taper[k], 2 * pi * position * k / added.count);
                added.templates(position, std::max(0, 2 * k - 1)) = turn.imag();
                added.templates(position, 2 * k) = turn.real();
            }
        d_parts += added.count;
    }
    d_matrices.resize(d_parts, d_channels * d_channels);
}

void array_bands::measure(const cmatrix& covariance, float scale)
{
    const int stride = int(covariance.rows()) / d_channels;
    // A lag and its negative, turned opposite ways, are a cosine's and a sine's share.
    for (int a = 0, pair = 0; a < d_channels; ++a)
        for (int b = 0; b < d_channels; ++b, ++pair) {
            d_by_lag(0, pair) = scale * covariance(a * stride, b * stride);
            for (int k = 1; k < d_lags; ++k) {
                const cfloat ahead = scale * covariance(a * stride + k, b * stride),
                             behind = scale * covariance(a * stride, b * stride + k);
                d_by_lag(2 * k - 1, pair) = (ahead - behind) * cfloat(0, -1);
                d_by_lag(2 * k, pair) = ahead + behind;
            }
        }
    for (const family& each : d_families)
        simd::mix_rows(each.templates.data(),
                       each.count,
                       each.templates.cols(),
                       floats_of(d_by_lag).data(),
                       2 * d_by_lag.cols(),
                       reinterpret_cast<float*>(&d_matrices(each.first, 0)));
}

} // namespace gr::covsense::kernel
