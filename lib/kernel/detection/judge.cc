// SPDX-License-Identifier: GPL-3.0-or-later
#include "judge.h"

#include "../noise/suspicion.h"
#include "../require.h"
#include "../spectrum/describe.h"
#include "../spectrum/standing.h"

namespace gr::covsense::kernel {

namespace {

constexpr int shortest_window = 32;

//! Finer cells find tones better, down to about 16 samples a cell. 64 lags resolve spurs.
int scan_lags_for(std::int64_t window)
{
    const std::int64_t wanted = std::max({ std::min<std::int64_t>(16, window / 4),
                                           std::min<std::int64_t>(64, window / 16),
                                           window / 32 });
    return std::min(noise_profile::lags, power_of_two_from(wanted + 1) / 2);
}

moment_layout layout_of(const sensing_settings& settings, bool from_matrices)
{
    settings.validate_choices();
    geometry shape = settings;
    require(shape.smoothing == 1 && !shape.forward_backward,
            "smoothing or forward_backward",
            "set",
            "they serve counting, not detection");
    // Conditioning removes DC, and more.
    shape.remove_dc &= from_matrices || declared_white(settings.noise);
    if (!shape.lags && settings.method == "energy")
        shape.lags = 1;
    if (!shape.lags && !settings.signal.empty())
        shape.lags = std::max(1,
                              int(std::lround(std::sqrt(settings.signal.size()))) /
                                  std::max(1, shape.channels));
    const bool scans = settings.method == "auto";
    if (scans && !from_matrices) {
        // The scan forms no matrix of all its lags, so each channel may have the most.
        shape.lags = 1;
        const int lags = settings.lags.value_or(
            scan_lags_for(std::max<std::int64_t>(shortest_window, shape.window)));
        shape.validate();
        const std::int64_t most =
            std::min<std::int64_t>(noise_profile::lags, shape.window / 2);
        require(shape.window >= shortest_window,
                "window",
                shape.window,
                "must be at least ",
                shortest_window);
        require(lags >= (shape.channels > 1 ? 1 : 4) && lags <= most,
                "lags",
                lags,
                "method 'auto' takes ",
                shape.channels > 1 ? 1 : 4,
                " to ",
                most,
                " at this window");
        return { shape, std::min(lags, array_bands::lags_for(shape.channels)), lags };
    }
    shape.validate();
    require(shape.window >= shortest_window,
            "window",
            shape.window,
            "must be at least ",
            shortest_window);
    const int lags = shape.matrix_lags();
    shape.lags = lags;
    require(!scans || shape.channels > 1 || lags >= 4,
            "lags",
            lags,
            "method 'auto' needs at least 4, or several channels");
    const bool own_lags = from_matrices || declared_white(settings.noise);
    return { shape,
             scans ? std::min(lags, array_bands::lags_for(shape.channels)) : lags,
             own_lags ? lags : std::max(lags, scan_lags_for(shape.window)),
             !scans };
}

} // namespace

judge::judge(const sensing_settings& settings, bool from_matrices)
    : d_layout(layout_of(settings, from_matrices)),
      d_grid(d_layout.spectrum_lags, settings.real),
      d_memory(d_layout.shape),
      d_samples(d_memory.samples),
      d_stream(settings),
      d_fixed(d_layout, d_grid),
      d_spectrum(d_grid),
      d_scan(d_layout, d_samples, !declared_white(settings.noise)),
      d_events(d_grid, d_samples * settings.channels, d_memory.fresh)
{
    d_window.measured = moments(d_layout);
    if (!from_matrices)
        d_average.emplace(d_layout.shape);
    if (const auto* name = std::get_if<std::string>(&settings.noise)) {

        if (*name == "learn")
            d_learner.emplace(d_layout,
                              d_samples,
                              d_memory.fresh,
                              from_matrices && !settings.remove_dc);
    } else if (const auto* power = std::get_if<double>(&settings.noise)) {

        d_fixed.power = *power;
        d_level_known = true;
    } else {
        const auto& profile = std::get<noise_profile>(settings.noise);
        d_fixed.read_profile(profile, d_layout, d_samples);
        d_profile = stream_settings{ profile.sample_rate, profile.center_frequency };
        if (const std::string problem = profile_mismatch(*d_profile, d_stream);
            !problem.empty())
            throw std::invalid_argument(problem);
    }
    if (settings.method != "auto") {
        sensing_settings resolved = settings;
        static_cast<geometry&>(resolved) = d_layout.shape;
        d_method.emplace(resolved, d_fixed, d_level_known || d_profile);
    }
    if (!d_method || d_learner)
        d_scan_null =
            null_of_scan(d_layout, d_samples, from_matrices, expects_receiver());
    d_null = d_method ? d_method->null() : d_scan_null;
    set_pfa(settings.pfa);
}

void judge::set_pfa(double pfa)
{
    check_pfa(pfa);
    d_threshold = d_null->threshold(pfa);
}

timeline::disturbance judge::advance(std::int64_t start, findings& out)
{
    const timeline::disturbance found =
        d_stream.advance(start, start + d_layout.shape.window);
    if (found.broken)
        d_events.close(out.events);
    if (d_average && found.broken) {
        d_average->reset();
        d_averaged = 0;
    } else if (!d_average && (found.new_band || (found.spoiled && d_stale > 0))) {
        d_stale = d_memory.span;
    }
    if (found.new_band) {
        d_first = true;
        if (d_learner)
            d_learner->forget();
    }
    if (d_profile)
        d_complaint = profile_mismatch(*d_profile, d_stream);
    d_start = start;
    d_stale -= d_stale > 0;
    d_spoiled = found.spoiled || d_stale > 0 || !d_complaint.empty();
    return found;
}

void judge::observe(const condition& state)
{
    moments& measured = d_window.measured;
    if (state.carrier > 0) {
        const int lags = d_layout.matrix_lags;
        measured.autocorrelation += state.carrier;
        for (int c = 0; c < d_layout.shape.channels; ++c)
            measured.matrix.block(c * lags, c * lags, lags, lags).array() +=
                state.carrier;
    }
    if (d_average)
        (*d_average)(measured);
    d_window.power = measured.power();
    d_window.pulsed = state.pulsed;
    d_window.variance = state.unevenness * d_memory.variance_after(++d_averaged);
    d_spectrum(measured.autocorrelation, d_window.spectrum);
}

judge::verdict judge::test(const background& noise, double& doubt)
{
    verdict found;
    found.statistic = d_scan(d_window, noise);
    doubt = d_scan_null ? d_scan_null->surprise(found.statistic) : 0;
    if (d_method)
        found.statistic = (*d_method)(d_window, noise);
    found.surprise = d_method ? d_null->surprise(found.statistic) : doubt;
    if (d_method && d_method->informed())
        doubt = std::max(doubt, found.surprise);
    return found;
}

judge::verdict judge::test_and_learn()
{
    double doubt = 0;
    if (!d_learner)
        return test(d_fixed, doubt);

    verdict found;
    // A test of level would stay blind for long after the gain is turned down.
    const bool level_fell =
        d_method && d_method->uses_level() &&
        d_window.power <
            noise().power * (0.95 - 8 * std::sqrt(d_window.variance / d_samples));
    if (d_learner->empty() || level_fell) {
        d_learner->begin(d_window);
    } else {
        found = test(noise(), doubt);
        if (d_learner->update(d_window, doubt, d_scan.antennas_changed()) &&
            !d_learner->standing())
            return found;
    }
    if (!d_learner->empty() && !d_learner->standing())
        return test(noise(), doubt);
    // With no quiet window to compare with, the statistic is taken against white noise.
    d_fixed.power = d_window.power;
    return { test(d_fixed, doubt).statistic, suspicion::certain, true };
}

void judge::measure_signal(const condition& state, const verdict& found, sighting& seen)
{
    if (found.standing)
        d_floor = floor_beneath_signal(d_learner->empty() ? d_window.spectrum
                                                          : noise().spectrum);
    seen.spectrum = &d_window.spectrum;
    seen.noise_shape = found.standing ? &d_floor : &noise().spectrum;
    seen.reference_variance = found.standing ? 1 : noise().variance;

    // The noise's share of the power: all but the best band, or a closer look if needed.
    const band& best = d_scan.best_band();
    float share = found.standing || best.evidence > 5
                      ? floor_level(d_window.spectrum / *seen.noise_shape,
                                    d_scan.scan().cell_variance()) *
                            seen.noise_shape->mean()
                      : best.outside;
    if (!found.standing)
        share = std::min(share, best.outside);
    const float spectral_share = share;
    share = std::clamp(std::min(share, 1 - std::sqrt(d_scan.coherence())), 1e-7f, 1.f);

    const double total = double(d_window.power) * (1 + state.limited);
    double noise_power = double(d_window.power) * share / state.noise_left;
    if (d_level_known) {
        noise_power = d_fixed.power;
    } else if (d_learner && !found.standing) {
        // The window's ends leak a strong signal over the floor, which earlier windows
        // saw.
        const double leak = 4 * total / d_samples;
        noise_power = std::max(noise_power - leak,
                               std::min<double>(noise_power, d_learner->recent_power()));
    }
    seen.signal_power = total - noise_power;
    seen.noise_power = noise_power;
    seen.spectrum_scale = d_window.power;
    seen.noise_scale = double(d_window.power) * spectral_share / seen.noise_shape->mean();
}

void judge::assess(const condition& state, findings& out)
{
    decision& decided = out.decisions.emplace_back();
    sighting seen{ d_start, d_start + d_layout.shape.window, 0 };
    if (!d_spoiled && state.sound && d_window.measured.usable()) {
        observe(state);
        verdict found = test_and_learn();
        // Limiting may have left too little of such pulses for the statistic.
        const bool pulsed = state.pulsed && d_learner;
        if (pulsed)
            found.surprise = std::max<double>(found.surprise, suspicion::certain);
        const bool detected = found.standing || pulsed || found.statistic > d_threshold;
        // A sudden flood of power that shows no structure could be hiding anything.
        const bool blinded = !d_first && !detected && d_window.power > 30 * d_last_power;
        d_last_power = d_window.power;
        if (!blinded) {
            measure_signal(state, found, seen);
            seen.surprise = found.surprise;
            seen.standing = found.standing || (d_first && found.surprise > 5);
            decided = { detected,
                        true,
                        found.standing,
                        float(found.statistic),
                        float(d_threshold),
                        decibels(seen.signal_power, seen.noise_power),
                        p_value_of(found.surprise) };
        }
        d_first = false;
    }
    d_events.add(seen, d_stream, out.events);
}

} // namespace gr::covsense::kernel
