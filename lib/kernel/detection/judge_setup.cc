// SPDX-License-Identifier: GPL-3.0-or-later
// The parts that a judge needs for its settings.
#include "judge.h"

#include "layout.h"

namespace gr::covsense::kernel {

namespace {

//! Fewer show no shape.
constexpr int fewest_lags = 8;

moment_layout with_lags(moment_layout layout, int report_lags)
{
    layout.spectrum_lags =
        std::max(layout.spectrum_lags, lag_whitener::lags_needed(report_lags));
    return layout;
}

} // namespace

judge::judge(const sensing_settings& settings,
             std::optional<std::int64_t> first_matrix,
             int report_lags)
    : d_layout(with_lags(layout_of(settings, first_matrix.has_value()), report_lags)),
      d_grid(d_layout.spectrum_lags, settings.real),
      d_memory(d_layout.shape),
      d_samples(d_memory.samples),
      d_report_lags(report_lags),
      d_stream(settings),
      d_profile(settings.noise, d_stream),
      d_fixed(d_layout, d_grid),
      d_spectrum(d_grid),
      d_scan(d_layout, d_samples, !declared_white(settings.noise))
{
    d_window.measured = moments(d_layout);
    if (!first_matrix)
        d_average.emplace(d_layout.shape);
    if (const auto* power = std::get_if<double>(&settings.noise)) {
        d_fixed.power = *power;
        d_level_known = true;
    } else if (const auto* profile = std::get_if<noise_profile>(&settings.noise)) {
        d_fixed.read_profile(*profile, d_layout, d_samples);
    } else if (!declared_white(settings.noise)) {
        d_quiet.emplace(d_layout, d_memory.fresh);
    }
    // A named method whitens the offset away, with its products with the noise.
    if (first_matrix && settings.scans() && expects_receiver() && !settings.remove_dc &&
        settings.channels == 1 && d_grid.lags >= fewest_lags)
        d_offset.emplace(d_samples);
    if (!settings.scans()) {
        sensing_settings resolved = settings;
        static_cast<geometry&>(resolved) = d_layout.shape;
        d_method.emplace(resolved, d_fixed, d_level_known || d_profile.has_profile());
    }
    d_prompt_null =
        d_method && !(custom() && d_quiet)
            ? d_method->null()
            : null_of_scan(
                  d_layout, d_samples, first_matrix.has_value(), expects_receiver());
    d_null = d_method ? d_method->null() : d_prompt_null;
    set_pfa(settings.pfa);
    open_watch(settings, first_matrix);
    if (settings.channels > 1 ||
        (d_method && (d_method->informed() || !expects_receiver())) || !d_watch)
        d_runs.emplace(d_memory.fresh, settings.real);
    if (report_lags)
        d_whitener.emplace(d_grid, report_lags);
}

void judge::open_watch(const sensing_settings& settings,
                       std::optional<std::int64_t> first_matrix)
{
    frame_grid grid;
    grid.real = settings.real;
    grid.of_samples = !first_matrix && (!d_method || expects_receiver());
    if (!grid.of_samples) {
        if (d_grid.lags < fewest_lags)
            return;
        const geometry& shape = d_layout.shape;
        grid.keeps_offset = !d_offset && !shape.remove_dc;
        grid.bins = d_grid.per_cycle;
        grid.origin = first_matrix.value_or(0);
        grid.hop = shape.step() * std::int64_t(std::ceil(0.9 / d_memory.fresh));
        grid.length = shape.window;
        grid.looks = 1 / (d_scan.scan().cell_variance() * shape.channels);
        grid.blur = grid.bins * grid.looks / d_samples;
        grid.smear = d_memory.fresh < 0.9 ? 2 : 1;
    }
    d_watch.emplace(
        grid, grid.of_samples ? settings.channels : 0, settings.noise, settings, d_book);
}

void judge::set_pfa(double pfa)
{
    check_pfa(pfa);
    d_threshold = d_null->threshold(pfa);
}

} // namespace gr::covsense::kernel
