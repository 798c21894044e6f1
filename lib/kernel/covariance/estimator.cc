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
      d_tails(d_heads.rows(), d_heads.cols()),
      d_diagonals(layout.matrix_lags)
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
    for (int c = 0; c < shape.channels; ++c) {
        const cfloat mean =
            shape.real ? mean_of(rows[c], shape.window) * cfloat(1, 1)
                       : mean_of(reinterpret_cast<const cfloat*>(rows[c]), shape.window);
        simd::subtract_offset(rows[c], d_centred.rows(), mean, &d_centred(0, c));
        d_centred_rows[c] = &d_centred(0, c);
    }
    return d_centred_rows.data();
}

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
    if (d_across.is_matrix()) {
        const Eigen::Map<const Eigen::ArrayXcd> sums(d_across.sums(0, 0), out.size());
        Eigen::Map<Eigen::ArrayXcf>(out.data(), out.size()) = (sums * (1.0 / snapshots)).cast<cfloat>();
    } else {
        for (int a = 0; a < shape.channels; ++a)
            for (int b = 0; b < shape.channels; ++b)
                fill_pair(a, b, out);
    }
    out.diagonal().imag().setZero();
}

// An entry is its lag's sum over the window, less a few products at the two ends. Each
// step down a diagonal drops one more product at the head, and one fewer at the tail.
void estimator::fill_pair(int a, int b, cmatrix& out)
{
    constexpr int band = 8; // rows that are mirrored together, a cache line at a time
    const int lags = d_layout.matrix_lags, first = a < b;
    const double scale = 1.0 / (d_layout.shape.window - lags + 1);
    const cdouble *const head = d_heads.col(a).data(), *const tail = d_tails.col(a).data();
    cdouble* const sum = d_diagonals.data();
    std::copy_n(d_across.sums(a, b), lags, sum);
    for (int j = 0; j < lags - 1; ++j) {
        const cdouble last = std::conj(d_tails(j, b));
        for (int k = 0; j + k < lags - 1; ++k)
            sum[k] -= tail[j + k] * last;
    }
    auto upper = out.block(b * lags, a * lags, lags, lags),
         lower = out.block(a * lags, b * lags, lags, lags);
    for (int top = 0; top < lags; top += band) {
        const int bottom = std::min(lags, top + band);
        for (int j = top; j < bottom; ++j) {
            for (int k = first; j + k < lags; ++k)
                upper(j, j + k) = cfloat(std::conj(sum[k]) * scale);
            if (j == lags - 1)
                break;
            const cdouble gained = std::conj(d_tails(j, b)),
                          lost = std::conj(d_heads(j, b));
            for (int k = 0; j + k < lags - 1; ++k)
                sum[k] += tail[j + k] * gained - head[j + k] * lost;
        }
        for (int i = top; i < lags; ++i)
            for (int j = top; j < std::min(bottom, i + 1 - first); ++j)
                lower(i, j) = std::conj(upper(j, i));
    }
}

} // namespace gr::covsense::kernel
