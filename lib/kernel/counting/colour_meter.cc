// SPDX-License-Identifier: GPL-3.0-or-later
#include "colour_meter.h"

#include "../algebra/decompositions.h"

namespace gr::covsense::kernel {

colour_meter::colour_meter(const geometry& shape)
    : d_real(shape.real),
      d_length(int(std::min<std::int64_t>(shape.window, 8192))),
      d_lags(std::clamp(d_length / 16, std::min(2, d_length), 128)),
      d_correlate(1, d_lags, d_length, false),
      d_beam(d_length)
{
}

void colour_meter::update(const float* const* rows, const cmatrix& covariance)
{
    constexpr int memory = 8;
    if (d_windows++ >= memory && d_windows % 16)
        return;
    const Eigen::VectorXcf weakest = decompose(covariance.cast<cdouble>())
                                         .vectors.rightCols(1)
                                         .cast<cfloat>()
                                         .conjugate();
    d_beam = 0;
    for (int c = 0; c < weakest.size(); ++c)
        if (d_real)
            d_beam += weakest[c] * Eigen::Map<const Eigen::ArrayXf>(rows[c], d_length);
        else
            d_beam +=
                weakest[c] * Eigen::Map<const Eigen::ArrayXcf>(
                                 reinterpret_cast<const cfloat*>(rows[c]), d_length);
    d_beam -= d_beam.mean();
    const float* const row = reinterpret_cast<const float*>(d_beam.data());
    d_correlate.run(&row);

    // The sum of squared correlations over all lags, less what estimating them adds.
    const Eigen::Map<const Eigen::ArrayXcd> lags(d_correlate.sums(0, 0), d_lags);
    const double sum = (2 * lags.abs2().sum() / std::norm(lags[0]) - 1) /
                       (1 + 2.0 * (d_lags - 1) / d_length);
    if (!std::isfinite(sum))
        return;
    d_looks = std::min(d_looks + 1, memory);
    d_inflation += (sum - d_inflation) / d_looks;
}

} // namespace gr::covsense::kernel
