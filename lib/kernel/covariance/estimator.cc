// SPDX-License-Identifier: GPL-3.0-or-later
#include "estimator.h"

#include "mean.h"

namespace gr::covsense::kernel {

namespace {
int lags_across(const moment_layout& layout)
{
    return std::max(layout.matrix_lags,
                    layout.shape.channels == 1 ? layout.spectrum_lags : 0);
}
} // namespace

estimator::estimator(const moment_layout& layout)
    : d_layout(layout),
      d_across(layout.shape.channels,
               lags_across(layout),
               layout.shape.window,
               layout.shape.real),
      d_heads(layout.matrix_lags - 1, layout.shape.channels),
      d_tails(d_heads.rows(), d_heads.cols())
{
    if (layout.spectrum_lags > lags_across(layout))
        d_along.emplace(1, layout.spectrum_lags, layout.shape.window, layout.shape.real);
}

void estimator::measure(const float* const* rows, moments& out)
{
    const geometry& shape = d_layout.shape;
    if (shape.remove_dc)
        rows = without_means(rows);
    d_across.run(rows);
    fill_matrix(rows, out.matrix);
    for (int c = 0; c < shape.channels; ++c) {
        if (d_along)
            d_along->run(rows + c);
        const cdouble* sums = d_along ? d_along->sums(0, 0) : d_across.sums(c, c);
        out.autocorrelation.col(c) =
            (Eigen::Map<const Eigen::ArrayXcd>(sums, d_layout.spectrum_lags) *
             (1.0 / shape.window))
                .cast<cfloat>();
    }
}

const float* const* estimator::without_means(const float* const* rows)
{
    const geometry& shape = d_layout.shape;
    d_centred.resize(shape.window * shape.floats_per_sample(), shape.channels);
    d_centred_rows.resize(shape.channels);
    const auto centre = [&](auto sample, int c) {
        using row = Eigen::Array<decltype(sample), Eigen::Dynamic, 1>;
        const Eigen::Map<const row> x(reinterpret_cast<const decltype(sample)*>(rows[c]),
                                      shape.window);

        Eigen::Map<row>(reinterpret_cast<decltype(sample)*>(&d_centred(0, c)),
                        shape.window) = x - mean_of(x.data(), shape.window);
        d_centred_rows[c] = &d_centred(0, c);
    };
    for (int c = 0; c < shape.channels; ++c)
        shape.real ? centre(float(), c) : centre(cfloat(), c);
    return d_centred_rows.data();
}

// An entry is its lag's sum over the window, less a few products at the two ends. Each
// step down a diagonal drops one more product at the head, and one fewer at the tail.
void estimator::fill_matrix(const float* const* rows, cmatrix& out)
{
    const geometry& shape = d_layout.shape;
    const int lags = d_layout.matrix_lags;
    const std::int64_t snapshots = shape.window - lags + 1;
    for (int c = 0; c < shape.channels; ++c) {
        const auto sample = [&](std::int64_t n) {
            return (shape.real ? cfloat(rows[c][n])
                               : cfloat(rows[c][2 * n], rows[c][2 * n + 1]));
        };
        for (int n = 0; n < lags - 1; ++n) {
            d_heads(n, c) = sample(n);
            d_tails(n, c) = sample(snapshots + n);
        }
    }
    const double scale = 1.0 / snapshots;
    for (int a = 0; a < shape.channels; ++a)
        for (int b = 0; b < shape.channels; ++b)
            for (int k = a < b; k < lags; ++k) {
                const auto product = [&](const Eigen::ArrayXXcd& end, int j) {
                    return end(j + k, a) * std::conj(end(j, b));
                };
                cdouble sum = d_across.sums(a, b)[k];
                for (int j = 0; j + k < lags - 1; ++j)
                    sum -= product(d_tails, j);
                for (int j = 0; j + k < lags; ++j) {
                    if (j > 0)
                        sum += product(d_tails, j - 1) - product(d_heads, j - 1);
                    const cfloat value(sum.real() * scale,
                                       a == b && k == 0 ? 0 : sum.imag() * scale);
                    out(b * lags + j, a * lags + j + k) = std::conj(value);
                    out(a * lags + j + k, b * lags + j) = value;
                }
            }
}

} // namespace gr::covsense::kernel
