// SPDX-License-Identifier: GPL-3.0-or-later
#include "background.h"

#include "../algebra/decompositions.h"
#include "../constants.h"
#include "../covariance/conditioner.h"
#include "../require.h"
#include "../spectrum/array_bands.h"

namespace gr::covsense::kernel {

//! Ratio to the passband's level. Further down, a stopband holds what conditioning
//! spills.
constexpr float deepest_noise = 3e-3f;

float coherence(const Eigen::Ref<const cmatrix>& matrix, int channels)
{
    const int stride = int(matrix.rows()) / channels;
    const auto power = [&](int c) {
        return std::max(1e-35, double(matrix(c * stride, c * stride).real()));
    };
    double sum = 0;
    for (int a = 1; a < channels; ++a)
        for (int b = 0; b < a; ++b) {
            const cdouble shared = matrix(a * stride, b * stride);
            sum +=
                std::min(1.0,
                         (shared.real() * shared.real() + shared.imag() * shared.imag()) /
                             (power(a) * power(b)));
        }
    return channels > 1 ? sum / (channels * (channels - 1) / 2) : 0;
}

// Roll-off goes with the rate, and spurs with the tuning.
static std::string profile_mismatch(const stream_settings& measured,
                                    const timeline& stream)
{
    const double tolerance =
        1e-4 * stream.sample_rate().value_or(measured.sample_rate.value_or(1e6));
    for (const auto& [name, now, then] :
         { std::tuple("sample_rate", stream.sample_rate(), measured.sample_rate),
           std::tuple("center_frequency", stream.tuning(), measured.center_frequency) })
        if (now && then && std::abs(*now - *then) > tolerance)
            return text(name,
                        "=",
                        *now,
                        ": the noise profile was measured at ",
                        *then,
                        " Hz; measure one at this setting");
    return {};
}

profile_check::profile_check(const noise_setting& noise, const timeline& stream)
{
    if (const auto* profile = std::get_if<noise_profile>(&noise))
        d_measured =
            stream_settings{ profile->sample_rate, profile->center_frequency, {} };
    if (!fits(stream))
        throw std::invalid_argument(d_complaint);
}

bool profile_check::fits(const timeline& stream)
{
    if (d_measured)
        d_complaint = profile_mismatch(*d_measured, stream);
    return d_complaint.empty();
}

background::background(const moment_layout& layout, const cell_grid& grid)
    : spectrum(cells::Ones(grid.size())), matrix(moments(layout).matrix)
{
}

void background::derive(const moment_layout& layout)
{
    const cells floor = without_peaks(
        spectrum, cell_grid(layout.spectrum_lags, layout.shape.real).spur_width());
    spur_share = 1 - floor / spectrum;
    const float level = floor.square().sum() / floor.sum();
    passed = (floor / (3 * constants::stopband * level)).min(1).square();
    const int channels = layout.shape.channels;
    if (layout.whitens_matrix && matrix.rows() > 1) {
        loading = matrix.diagonal().real().array() *
                  (layout.matrix_lags > 1 ? deepest_noise * level : 0);
        cmatrix loaded = matrix;
        loaded.diagonal().array() += loading;
        whitener = whitener_of(loaded);
    }
    if (channels > 1) {
        array_bands bands(layout);
        bands.measure(matrix, 1);
        band_whiteners.resize(bands.parts());
        for (std::size_t part = 0; part < band_whiteners.size(); ++part)
            band_whiteners[part] = whitener_of(bands.matrix(part));
    }
    spectral_inflation = 1 + (channels - 1) * coherence(matrix, channels);
    // Spurs are steady, so only their product with the floor scatters.
    spatial_inflation = std::max(1.f, (floor * (2 * spectrum - floor)).mean());
    constexpr float block = simd::block_floats / 2;
    unevenness = (block + spatial_inflation) / (block + 1);
}

void require_fit(const noise_profile& profile,
                 const geometry& shape,
                 double samples_per_result)
{
    require(profile.channels == shape.channels,
            "channels",
            shape.channels,
            "the noise profile was measured with ",
            profile.channels);
    require(profile.real == shape.real,
            "real",
            shape.real ? "true" : "false",
            "the noise profile was measured on ",
            profile.real ? "real" : "complex",
            " samples");
    require(profile.samples >= 4 * samples_per_result,
            "window",
            shape.window,
            "the noise profile holds ",
            profile.samples,
            " samples and needs at least ",
            std::int64_t(4 * samples_per_result),
            "; measure for longer");
}

void background::read_profile(const noise_profile& profile,
                              const moment_layout& layout,
                              double samples_per_result)
{
    const geometry& shape = layout.shape;
    require_fit(profile, shape, samples_per_result);
    // A window's own ends, and the line that conditioning removes, differ from a piece's.
    const double piece = std::min<std::int64_t>(shape.window, conditioner::longest_piece);
    const double notch = 2 / piece - 2.0 / noise_profile::piece;
    const Eigen::Map<const Eigen::ArrayXXcf> lags(
        profile.autocorrelation.data(), noise_profile::lags, shape.channels);
    const Eigen::ArrayXf shares = Eigen::ArrayXf::LinSpaced(9, 1, 0).head(8);
    const Eigen::ArrayXf near_dc =
        2 * (lags.topRows(8).real().colwise() * shares).colwise().sum() -
        lags.row(0).real();

    Eigen::ArrayXXcf autocorrelation(layout.spectrum_lags, shape.channels);
    for (int k = 0; k < layout.spectrum_lags; ++k)
        autocorrelation.row(k) =
            (lags.row(k) / float(1 - double(k) / noise_profile::piece) -
             float(notch) * near_dc.transpose()) *
            float(1 - double(k) / shape.window);
    spectrum_estimator(cell_grid(layout.spectrum_lags, shape.real))(autocorrelation,
                                                                    spectrum);

    fill_toeplitz(matrix, shape.channels, layout.matrix_lags, [&](int a, int b, int k) {
        const cfloat value =
            profile
                .cross_correlation[(a * shape.channels + b) * profile.cross_lags() + k];
        return value - (a == b ? float(notch) * near_dc[a] : 0);
    });
    power = matrix.diagonal().real().mean();
    matrix *= 1 / power;
    variance = samples_per_result / profile.samples;
    derive(layout);
}

} // namespace gr::covsense::kernel
