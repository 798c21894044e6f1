// SPDX-License-Identifier: GPL-3.0-or-later
#include "array_bands.h"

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
        const int count = length == 1 ? 1 : 2 * length;
        const Eigen::ArrayXf lags =
            Eigen::ArrayXf::LinSpaced(2 * d_lags - 1, 1 - d_lags, d_lags - 1);
        const Eigen::ArrayXf taper = (1 - lags.abs() / length).max(0);
        for (int position = 0; position < count; ++position) {
            d_templates.conservativeResize(d_parts.size() + 1, lags.size());
            d_templates.bottomRows(1) =
                (taper * (lags * cfloat(0, -2 * pi * position / count)).exp())
                    .transpose();
            d_parts.push_back({ taper.square().sum(), count });
        }
    }
}

void array_bands::measure(const cmatrix& covariance, float scale)
{
    const int stride = int(covariance.rows()) / d_channels;
    for (int k = 1 - d_lags; k < d_lags; ++k)
        for (int a = 0; a < d_channels; ++a)
            for (int b = 0; b < d_channels; ++b)
                d_by_lag(k + d_lags - 1, a * d_channels + b) =
                    scale *
                    covariance(a * stride + std::max(k, 0), b * stride + std::max(-k, 0));
    d_matrices.noalias() = d_templates * d_by_lag;
}

} // namespace gr::covsense::kernel
