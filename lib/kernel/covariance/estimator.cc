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
      d_own(layout.spectrum_lags, layout.shape.channels),
      d_ends(2 * layout.shape.channels, layout.matrix_lags + simd::widest),
      d_work(3, layout.matrix_lags)
{
    if (layout.spectrum_lags > lags_across(layout))
        d_along.emplace(1, layout.spectrum_lags, layout.shape.window, layout.shape.real);
    if (layout.tapers_mean) {
        const double step = pi / layout.shape.window;
        d_taper = Eigen::ArrayXd::LinSpaced(layout.shape.window, step / 2, pi - step / 2)
                      .sin()
                      .square();
        d_taper /= d_taper.sum();
    }
}

//! Of real samples, in both parts.
cfloat estimator::mean(const float* row) const
{
    const std::int64_t window = d_layout.shape.window;
    const auto* const pairs = reinterpret_cast<const cfloat*>(row);
    if (d_taper.size() == 0)
        return d_layout.shape.real ? mean_of(row, window) * cfloat(1, 1)
                                   : mean_of(pairs, window);
    if (d_layout.shape.real)
        return float((Eigen::Map<const Eigen::ArrayXf>(row, window).cast<double>() *
                      d_taper)
                         .sum()) *
               cfloat(1, 1);
    return cfloat(
        (Eigen::Map<const Eigen::ArrayXcf>(pairs, window).cast<cdouble>() * d_taper)
            .sum());
}

void estimator::measure(const float* const* rows, moments& out)
{
    const geometry& shape = d_layout.shape;
    if (shape.remove_dc)
        rows = without_means(rows);
    const auto keep = [&](int channel, const cdouble* sums) {
        std::copy_n(sums, d_own.rows(), d_own.col(channel).data());
    };
    for (int c = 0; d_along && c < shape.channels; ++c) {
        d_along->run(rows + c);
        keep(c, d_along->sums(0, 0));
    }
    d_across.run(rows, d_along ? &d_own : nullptr);
    for (int c = 0; !d_along && c < shape.channels; ++c)
        keep(c, d_across.sums(c, c));
    fill_matrix(rows, out.matrix);
    out.autocorrelation = (d_own * (1.0 / shape.window)).cast<cfloat>();
}

const float* const* estimator::without_means(const float* const* rows)
{
    const geometry& shape = d_layout.shape;
    d_centred.resize(shape.window * shape.floats_per_sample(), shape.channels);
    d_centred_rows.resize(shape.channels);
    for (int c = 0; c < shape.channels; ++c) {
        simd::subtract_offset(rows[c], d_centred.rows(), mean(rows[c]), &d_centred(0, c));
        d_centred_rows[c] = &d_centred(0, c);
    }
    return d_centred_rows.data();
}

void estimator::fill_matrix(const float* const* rows, cmatrix& out)
{
    const geometry& shape = d_layout.shape;
    const int lags = d_layout.matrix_lags;
    const std::int64_t snapshots = shape.window - lags + 1;
    const double scale = 1.0 / snapshots;
    if (d_across.is_matrix()) {
        Eigen::Map<Eigen::ArrayXcf>(out.data(), out.size()) =
            (Eigen::Map<const Eigen::ArrayXcd>(d_across.sums(0, 0), out.size()) * scale)
                .cast<cfloat>();
        return;
    }
    const auto ends = [planes = d_ends.view()](int c) {
        return simd::window_ends{ planes.row(2 * c), planes.row(2 * c + 1) };
    };
    const float root = std::sqrt(scale);
    const int floats = shape.floats_per_sample();
    for (int c = 0; c < shape.channels; ++c)
        for (const auto& [to, from] :
             { std::pair(ends(c).head, rows[c]),
               std::pair(ends(c).tail, rows[c] + snapshots * floats) })
            for (int n = 0; n < lags - 1; ++n) {
                to.re[n] = root * from[n * floats];
                to.im[n] = shape.real ? 0 : root * from[2 * n + 1];
            }
    const simd::planes work = d_work.view();
    for (int a = 0; a < shape.channels; ++a)
        for (int b = 0; b < shape.channels; ++b) {
            for (int k = 0; k < lags; ++k) {
                work.re[k] = d_across.sums(a, b)[k].real() * scale;
                work.im[k] = d_across.sums(a, b)[k].imag() * scale;
            }
            simd::fill_diagonals(
                ends(a),
                ends(b),
                lags,
                a < b,
                work,
                { &out(b * lags, a * lags), &out(a * lags, b * lags), out.cols() });
        }
    out.diagonal().imag().setZero();
}

} // namespace gr::covsense::kernel
