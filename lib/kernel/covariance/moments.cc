// SPDX-License-Identifier: GPL-3.0-or-later
#include "moments.h"

namespace gr::covsense::kernel {

moments::moments(const moment_layout& layout)
    : matrix(cmatrix::Identity(layout.matrix_size(), layout.matrix_size())),
      autocorrelation(Eigen::ArrayXXcf::Zero(layout.spectrum_lags, layout.shape.channels))
{
    autocorrelation.topRows(std::min(1, layout.spectrum_lags)) = 1;
}

// Single precision has room for sums and spectra of powers within these limits.
bool moments::finite() const
{
    return std::isfinite(floats_of(matrix).sum() + floats_of(autocorrelation).sum()) &&
           (matrix.diagonal().real().array() < 1e28f).all();
}

bool moments::usable() const
{
    return finite() && (matrix.diagonal().real().array() > 1e-32f).all();
}

void moments::mix(float keep, float add, const moments& other)
{
    floats_of(matrix) = keep * floats_of(matrix) + add * floats_of(other.matrix);
    autocorrelation = keep * autocorrelation + add * other.autocorrelation;
}

void moments::read_matrix(const moment_layout& layout, const cfloat* covariance)
{
    const int channels = layout.shape.channels, lags = layout.shape.matrix_lags();
    const Eigen::Map<const cmatrix> whole(covariance, channels * lags, channels * lags);
    const auto lag_of = [&](int a, int b, int k) {
        return whole.block(a * lags, b * lags, lags, lags).diagonal(-k).mean();
    };
    if (layout.matrix_lags == lags)
        matrix = whole;
    else
        fill_toeplitz(matrix, channels, layout.matrix_lags, lag_of);
    for (int c = 0; c < channels; ++c)
        for (int k = 0; k < layout.spectrum_lags; ++k)
            autocorrelation(k, c) = lag_of(c, c, k);
}

} // namespace gr::covsense::kernel
