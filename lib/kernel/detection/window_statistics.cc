// SPDX-License-Identifier: GPL-3.0-or-later
#include "window_statistics.h"

#include "../algebra/decompositions.h"
#include "../require.h"
#include "../threshold/noise_sampler.h"

namespace gr::covsense::kernel {

namespace {

constexpr float spur_wander = 0.4f;

//! In units in which the noise's matrix is the identity times its level.
void whiten(const cmatrix& matrix,
            const background& noise,
            float level,
            bool holds_noise,
            cmatrix& out,
            cmatrix& work)
{
    out = matrix * (1 / level);
    if (!noise.whitener.size())
        return;
    if (holds_noise)
        out.diagonal().array() += noise.loading;
    kernel::whiten(noise.whitener, out, out, work);
}

method_setup
set_up(const sensing_settings& settings, const background& noise, bool level_known)
{
    method_setup setup{ settings, {}, level_known };
    if (settings.signal.empty())
        return setup;
    const int size = settings.matrix_size();
    require(settings.signal.size() == std::size_t(size) * size,
            "signal",
            text("a matrix of size ", std::sqrt(settings.signal.size())),
            "must be of size channels x lags, ",
            size);
    cmatrix model = Eigen::Map<const cmatrix>(settings.signal.data(), size, size), work;
    if (settings.real)
        model.imag().setZero();
    whiten(model,
           noise,
           level_known ? noise.power : model.diagonal().real().mean(),
           false,
           setup.signal,
           work);
    return setup;
}

} // namespace

scan_statistic::scan_statistic(const moment_layout& layout,
                               double samples,
                               bool wary_of_dc)
    : d_layout(layout),
      d_samples(samples),
      d_scan(cell_grid(layout.spectrum_lags, layout.shape.real),
             samples * layout.shape.channels),
      d_bands(layout)
{
    const cell_grid grid(layout.spectrum_lags, layout.shape.real);
    const cells line = spectrum_estimator(grid).dc_line();
    d_trust = 1 / (1 + (wary_of_dc && grid.lags >= 16 ? 3 : 0) * line / line.maxCoeff());
    d_clear_of_dc = 1 / (1 + 1000 * smoothed(line, 3) / line.maxCoeff());
    // Real samples' spectra fold at both ends, which doubles the variance there.
    if (grid.real)
        d_trust *= (1 + (line + line.reverse()) / line.maxCoeff()).rsqrt();
}

double scan_statistic::operator()(const observation& window, const background& noise)
{
    if (d_layout.shape.channels > 1)
        d_between = spatial_evidence(window, noise);
    if (d_layout.spectrum_lags == 1)
        return d_between;
    d_ratio = window.spectrum / noise.spectrum;
    d_weights = noise.passed.size() ? d_trust * noise.passed : d_trust;
    if (window.offset_unsettled)
        d_weights *= d_clear_of_dc;
    const float level = (d_ratio * d_weights).sum() / d_weights.sum();
    d_ratio = (d_ratio - level) * d_weights;
    // Spurs wander in level and frequency, however long the window is.
    if (noise.spur_share.size())
        d_ratio *= (1 + (spur_wander * spur_wander / d_scan.cell_variance()) *
                            noise.spur_share.square())
                       .rsqrt();
    d_ratio += level;
    d_within = d_scan.highest(d_ratio,
                              { window.variance * noise.spectral_inflation,
                                noise.variance * noise.spectral_inflation });
    // A stopband raises no alarms, so the passband may have its share.
    if (noise.passed.size())
        d_within -= std::log(noise.passed.mean());
    return std::max<double>(d_between, d_within);
}

// The sum of squared correlations, which ignores gains, is chi-square distributed.
double scan_statistic::spatial_evidence(const observation& window,
                                        const background& noise)
{
    const int channels = d_layout.shape.channels;
    const double variance = 2.0 / (channels * (channels - 1)) / 9;
    double best = -HUGE_VAL;
    d_bands.measure(window.measured.matrix, 1 / window.power);
    for (const array_bands::family& parts : d_bands.families()) {
        float found = 0;
        for (int k = parts.first; k < parts.first + parts.count; ++k) {
            const bool white = noise.band_whiteners.empty();
            if (!white)
                kernel::whiten(
                    noise.band_whiteners[k], d_bands.matrix(k), d_white, d_work);
            found = std::max(found,
                             white ? kernel::coherence(d_bands.matrix(k), channels)
                                   : kernel::coherence(d_white, channels));
        }
        if (parts.first == 0)
            d_coherence = found;
        const double scatter = (window.variance + noise.variance) *
                               (parts.first ? parts.variance : noise.spatial_inflation);
        const double spread = d_layout.shape.real ? 2 * variance : variance;
        const double z =
            (std::cbrt(found * d_samples / scatter) - 1 + spread) / std::sqrt(spread);
        // So offset, these tests get about half of the false alarms.
        best = std::max(best, z * std::abs(z) / 2 - std::log(parts.count) + 0.5);
    }
    return best;
}

method_statistic::method_statistic(const sensing_settings& settings,
                                   const background& noise,
                                   bool level_known)
    : d_setup(set_up(settings, noise, level_known)),
      d_custom(settings.statistic ? std::make_shared<custom_statistic>(settings)
                                  : nullptr),
      d_statistic(d_custom ? matrix_statistic{ {}, 0, d_custom->uses_level() }
                           : find_method(settings.method).make(d_setup))
{
}

const cmatrix& method_statistic::whitened(const observation& window,
                                          const background& noise)
{
    whiten(window.measured.matrix,
           noise,
           uses_level() ? std::max(noise.power, 1e-15f * window.power) : window.power,
           true,
           d_white,
           d_work);
    // Extra scatter, from the background's own error for one, is shrunk to white noise's.
    const float colour =
        d_setup.settings.matrix_lags() == 1 ? noise.spatial_inflation : 1;
    const float shrink = 1 / std::sqrt((window.variance + noise.variance) * colour);
    if (shrink != 1) {
        const float level = uses_level() ? 1 : d_white.diagonal().real().mean();
        d_white *= shrink;
        d_white.diagonal().array() += (1 - shrink) * level;
    }
    return d_white;
}

std::shared_ptr<const null_distribution> null_of_scan(const moment_layout& full,
                                                      double samples,
                                                      bool from_matrices,
                                                      bool wary_of_dc)
{
    const moment_layout layout{ full.shape,
                                std::min(full.matrix_lags,
                                         array_bands::lags_for(full.shape.channels)),
                                full.spectrum_lags };
    const auto key = text("auto ",
                          key_of(layout.shape),
                          ' ',
                          layout.spectrum_lags,
                          ' ',
                          from_matrices,
                          wary_of_dc);
    return null_distribution::of(key, [&] {
        const cell_grid grid(layout.spectrum_lags, layout.shape.real);
        const auto sampler = std::make_shared<noise_sampler>(layout, from_matrices);
        const auto spectrum = std::make_shared<spectrum_estimator>(grid);
        return one_by_one(sampler->dimension(),
                          3 * (sampler->cost() + 6 * grid.size()),
                          [=,
                           test = scan_statistic(layout, samples, wary_of_dc),
                           white = background(layout, grid),
                           window = observation()](const float* normals) mutable {
                              const moments& drawn = sampler->draw(normals);
                              window.measured.matrix = drawn.matrix;
                              (*spectrum)(drawn.autocorrelation, window.spectrum);
                              return test(window, white);
                          });
    });
}

std::shared_ptr<const null_distribution> method_statistic::null() const
{
    if (d_custom)
        return d_custom->null();
    const sensing_settings& settings = d_setup.settings;
    return null_distribution::of(
        text(settings.method, ' ', d_statistic.variant, ' ', key_of(settings)), [&] {
            const auto sampler = std::make_shared<noise_sampler>(
                moment_layout{ settings, settings.matrix_lags() }, false);
            const matrix_statistic statistic = d_statistic;
            return one_by_one(sampler->dimension(),
                              sampler->cost() + statistic.cost,
                              [=](const float* normals) {
                                  return statistic.of(sampler->draw(normals).matrix);
                              });
        });
}

} // namespace gr::covsense::kernel
