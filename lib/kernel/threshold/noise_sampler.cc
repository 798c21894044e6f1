// SPDX-License-Identifier: GPL-3.0-or-later
#include "noise_sampler.h"

#include "../covariance/averager.h"
#include "../require.h"

#include <numeric>

namespace gr::covsense::kernel {

namespace {

//! Gamma variates of the given shape and a mean of 1, by Wilson and Hilferty's cube.
template <class Normals>
auto unit_gamma(const Normals& z, float shape)
{
    return (1 - 1 / (9 * shape) + z / std::sqrt(9 * shape)).max(1e-3f).cube();
}

int cells_for(int lags, int oversampling)
{
    return lags > 1 ? power_of_two_from(oversampling * lags) : 1;
}

//! Weights whose squares and cubes sum to the two cumulants.
std::vector<float> weights_for(const geometry& shape)
{
    const averaging memory(shape);
    if (memory.span == 1)
        return { 1 };
    // Short windows have heavy tails, which more terms thin.
    const int terms = shape.snapshots() < 256 ? 8 : shape.snapshots() < 1024 ? 4 : 2;
    // Skew grows with x: from alternating signs, through equal weights, to a steep fall.
    const auto shaped = [&](double x) {
        Eigen::ArrayXd weights(terms);
        for (int k = 0; k < terms; ++k)
            weights[k] = x < 1 ? (k % 2 ? 2 * x - 1 : 1) : std::pow(2 - x, k);
        return (weights * std::sqrt(memory.second / weights.square().sum())).eval();
    };
    double x = 1;
    for (double step = 0.5; step > 1e-6; step /= 2)
        x += shaped(x).cube().sum() < memory.third ? step : -step;
    const Eigen::ArrayXd weights = shaped(x);
    return { weights.begin(), weights.end() };
}

} // namespace

std::string key_of(const geometry& shape)
{
    const averaging memory(shape);
    return text(shape.channels,
                ' ',
                shape.matrix_lags(),
                ' ',
                shape.window,
                ' ',
                shape.real,
                shape.remove_dc,
                shape.forward_backward,
                ' ',
                shape.smoothing,
                ' ',
                memory.second,
                ' ',
                memory.third);
}

noise_sampler::noise_sampler(const moment_layout& layout, bool from_matrices)
    : d_layout(layout),
      d_from_matrices(from_matrices),
      d_weights(weights_for(layout.shape)),
      d_white(layout),
      d_moments(layout),
      d_term(layout)
{
    const geometry& shape = layout.shape;
    const int channels = shape.channels;
    // A tapered spectrum needs fewer cells than a matrix, which feels the window's ends
    // too.
    const int matrix_lags = from_matrices ? shape.matrix_lags() : layout.matrix_lags;
    const int spectrum_cells =
        layout.spectrum_lags ? cells_for(layout.spectrum_lags, 2) : 0;
    const int matrix_cells = !spectrum_cells ? cells_for(layout.matrix_lags, 3)
                             : channels > 1  ? cells_for(layout.matrix_lags, 2)
                                             : 0;
    d_samples = (shape.window - matrix_lags + 1) / (shape.real ? 2.0 : 1.0);
    const bool is_long =
        d_samples >= std::max(4 * spectrum_cells, (8 + channels) * matrix_cells) &&
        (matrix_lags == 1 ||
         shape.window >=
             std::max(64 * matrix_lags, spectrum_cells ? 0 : 2048 / channels));

    if (!is_long) {
        const moment_layout measured =
            from_matrices ? moment_layout{ shape, matrix_lags } : layout;
        d_estimator.emplace(measured);
        d_whole = moments(measured);
        d_rows.resize(channels);
        d_dimension = channels * shape.window * shape.floats_per_sample();
        return;
    }
    if (spectrum_cells)
        d_spectrum_fft.emplace(spectrum_cells);
    if (matrix_cells)
        d_matrix_fft.emplace(matrix_cells);
    d_dimension = channels * (spectrum_cells + matrix_cells * channels);
    d_lags.resize(layout.matrix_lags, channels * channels);
}

double noise_sampler::cost() const
{
    const double entries = d_moments.matrix.size(), channels = d_layout.shape.channels;
    const double lags =
        std::min(64, std::max(d_layout.spectrum_lags, d_layout.matrix_lags));
    return d_weights.size() *
           (300 + 3 * entries +
            d_dimension * (d_estimator ? 4 + channels * lags / 50 : 10 + channels / 2));
}

const moments& noise_sampler::draw(const float* normals)
{
    draw_window(normals, d_moments);
    if (d_weights.size() > 1)
        d_moments.mix(d_weights[0],
                      1 - std::accumulate(d_weights.begin(), d_weights.end(), 0.f),
                      d_white);
    for (std::size_t k = 1; k < d_weights.size(); ++k) {
        draw_window(normals + k * d_dimension, d_term);
        d_moments.mix(1, d_weights[k], d_term);
    }
    return d_moments;
}

void noise_sampler::draw_window(const float* normals, moments& out)
{
    const geometry& shape = d_layout.shape;
    const int channels = shape.channels;
    if (d_estimator) {
        for (int c = 0; c < channels; ++c)
            d_rows[c] = normals + c * shape.window * shape.floats_per_sample();
        d_estimator->measure(d_rows.data(), d_from_matrices ? d_whole : out);
        if (d_from_matrices)
            out.read_matrix(d_layout, d_whole.matrix.data());
        return out.mix(1.f / shape.floats_per_sample(), 0, out);
    }

    for (int c = 0; c < channels && d_layout.spectrum_lags; ++c) {
        normals = draw_cells(normals, 1, d_spectrum_fft->size(), d_samples);
        transform_cells(
            *d_spectrum_fft, 0, d_layout.spectrum_lags, &out.autocorrelation(0, c));
        out.matrix(c, c) = out.autocorrelation(0, c);
        // Lag k of a zero-padded window has k fewer products.
        if (!d_from_matrices)
            out.autocorrelation.col(c) *=
                Eigen::ArrayXf::LinSpaced(d_layout.spectrum_lags,
                                          1,
                                          1 - (d_layout.spectrum_lags - 1.f) /
                                                  shape.window)
                    .sqrt();
    }
    if (!d_matrix_fft)
        return;
    draw_cells(normals, channels, d_matrix_fft->size(), d_samples);
    for (int pair = 0; pair < channels * channels; ++pair)
        transform_cells(*d_matrix_fft, pair, d_layout.matrix_lags, &d_lags(0, pair));
    fill_toeplitz(out.matrix, channels, d_layout.matrix_lags, [&](int a, int b, int k) {
        return d_lags(k, a * channels + b);
    });
}

//! Bartlett's decomposition of each cell's Wishart matrix. Returns the normals left.
const float*
noise_sampler::draw_cells(const float* normals, int channels, int count, double samples)
{
    // Removing the mean removes one sample's worth of the power.
    const float share = d_layout.shape.remove_dc ? 1 - 1.0 / d_layout.shape.window : 1;
    const float per_cell = samples / count, scale = share / samples;
    const Eigen::Map<const Eigen::ArrayXXf> z(normals, count, channels * channels);
    d_cells.resize(count, channels * channels);
    if (channels == 1) {
        d_cells = (unit_gamma(z, per_cell) * (share / count)).cast<cfloat>();
        return normals + count;
    }
    cmatrix factor = cmatrix::Zero(channels, channels), product(channels, channels);
    for (int cell = 0; cell < count; ++cell) {
        for (int a = 0; a < channels; ++a) {
            const float shape = per_cell - a;
            factor(a, a) = std::sqrt(
                shape * unit_gamma(z.block<1, 1>(cell, a * channels + a), shape).value());
            for (int b = 0; b < a; ++b)
                factor(a, b) =
                    cfloat(z(cell, a * channels + b), z(cell, b * channels + a)) *
                    std::sqrt(0.5f);
        }
        product.noalias() = factor * factor.adjoint();
        d_cells.row(cell) = product.reshaped<Eigen::RowMajor>().transpose() * scale;
    }
    return normals + z.size();
}

//! Real noise is the real part of complex noise with half the samples.
void noise_sampler::transform_cells(fft& transform, int pair, int lags, cfloat* out)
{
    const cfloat* values = &d_cells(0, pair);
    if (transform.size() > 1) {
        std::copy_n(values, transform.size(), transform.in());
        values = transform.run();
    }
    for (int k = 0; k < lags; ++k)
        out[k] = d_layout.shape.real ? values[k].real() : values[k];
}

} // namespace gr::covsense::kernel
