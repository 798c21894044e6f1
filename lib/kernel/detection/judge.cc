// SPDX-License-Identifier: GPL-3.0-or-later
#include "judge.h"

#include <utility>

namespace gr::covsense::kernel {

namespace {

//! The significance of one window of noise in a thousand. A mean is better without those.
constexpr float unusual = 7;
//! So many unusual windows in a row, with nothing on, mean that the noise has changed.
//! In fewer, the finder may not yet have told that a weak signal is on.
constexpr int longest_streak = 16;
//! No arrival lowers the power, so then fewer will do.
constexpr int falling_streak = 3;
//! Ratio to the noise: 15 dB.
constexpr float flood = 30;
//! Coupled antennas share up to about a third of their noise.
constexpr float coupling = 0.4f;

} // namespace

bool judge::advance(std::int64_t start, findings& out)
{
    timeline::disturbance found = d_stream.advance(start, start + d_layout.shape.window);
    if (found.broken || found.spoiled || found.new_band)
        flush(out);
    if (d_average && found.broken) {
        d_average->reset();
        d_averaged = 0;
    } else if (!d_average && (found.new_band || (found.spoiled && d_stale > 0))) {
        d_stale = d_memory.span;
    }
    d_start = start;
    d_stale -= d_stale > 0;
    d_spoiled = found.spoiled = !d_profile.fits(d_stream) || found.spoiled || d_stale > 0;

    if (d_runs && found.broken)
        d_runs->close(d_book, out.events);
    if (d_watch)
        d_watch->follow(d_stream, found, start, out.events);
    d_book.follow(d_stream, start);
    d_first |= found.new_band;
    if (d_quiet && found.new_band)
        d_quiet->clear();
    if (d_offset && found.new_band)
        d_offset->reset();
    return !d_spoiled;
}

void judge::show(const float* const* rows,
                 interval samples,
                 findings& out,
                 frame_supply* ahead)
{
    if (takes_frames())
        d_watch->feed(rows, samples, out.events, ahead);
}

void judge::finish(findings& out)
{
    if (d_watch)
        d_watch->finish(out.events);
    if (d_runs)
        d_runs->close(d_book, out.events);
}

std::int64_t judge::settled() const
{
    return std::min({ d_start,
                      d_watch ? d_watch->settled() : d_start,
                      d_runs ? d_runs->settled() : d_start });
}

void judge::observe(const condition& state)
{
    moments& measured = d_window.measured;
    if (d_average)
        (*d_average)(measured);
    d_window.power = measured.power();
    d_spectrum(measured.autocorrelation, d_window.spectrum);
    // Noise behind a narrow filter has an uneven envelope by nature.
    d_window.variance = std::max(1.f, state.unevenness / noise().unevenness) *
                        d_memory.variance_after(++d_averaged);
    if (expects_receiver() && d_watch && d_watch->ready() && d_watch->grid().of_samples) {
        // Coloured noise under one step flips the converter in clusters, not singly.
        if (d_watch->receiver().flickers())
            d_window.variance *= std::pow(noise().spatial_inflation, 2.f);
        d_window.offset_unsettled = d_watch->offset_unsettled();
    }
}

void judge::show_spectrum(bool sound, findings& out)
{
    if (!d_watch || d_watch->grid().of_samples)
        return;
    const frame_grid& grid = d_watch->grid();
    if ((d_start - grid.origin) % grid.hop != 0)
        return;
    cells power(grid.bins);
    if (sound && grid.real)
        power << d_window.spectrum.tail(1),
            d_window.spectrum.tail(grid.dc() - 1).reverse(), d_window.spectrum;
    else if (sound)
        power = d_window.spectrum;
    power *= d_window.power;
    d_watch->add_frame(sound && d_window.variance < 1.5f ? &power : nullptr, out.events);
}

judge::sighted judge::sight(double power) const
{
    sighted known;
    if (!d_watch || !d_watch->ready())
        return known;
    // Frames lag behind a shorter window, whose own power then tells more.
    const bool lagging = d_layout.shape.window < d_watch->grid().length;
    const float rise = power / d_watch->receiver().total_power();
    const float chance = constants::gain_flutter *
                         gamma_quantile(d_samples / noise().spatial_inflation, 6);
    d_watch->each_present([&](const track& each) {
        const float strength = each.power() * each.strength / each.grid.bins;
        // Conditioning takes out what turns less than twice in a window.
        const bool hidden =
            std::abs(each.grid.frequency(each.main.centre())) * d_layout.shape.window < 2;
        known.on |=
            !lagging || each.standing || hidden || strength < 4 * chance || rise > chance;
        known.standing |= each.standing;
    });
    known.on |= lagging ? d_window.power > chance * d_watch->receiver().total_power()
                        : d_watch->last_busy() >= d_start;
    return known;
}

bool judge::decide_unmeasured(interest wanted, findings& out)
{
    // These need every window.
    if (wanted == interest::statistics || d_runs || d_whitener || custom() ||
        !d_watch->grid().of_samples)
        return false;
    const std::int64_t window = d_layout.shape.window;
    if (wanted == interest::decisions &&
        !(expects_receiver() && d_memory.span == 1 && window >= d_watch->grid().length &&
          d_watch->found_sound({ d_start, d_start + window }) && sight(0).on))
        return false;
    decision& decided = out.decisions.emplace_back();
    decided.detected = decided.valid = wanted == interest::decisions;
    return true;
}

bool judge::is_quiet(const sighted& known) const
{
    const std::int64_t averaged_from =
        d_start - (d_memory.span - 1) * d_layout.shape.step();
    const double samples = d_samples / d_window.variance * (d_grid.real ? 0.5 : 1);
    // A faint signal that came since the mean began must stay out of it.
    const bool faint = d_watch && d_quiet->settled() &&
                       d_watch->faint_since().value_or(0) > d_quiet_from;
    return !known.on && !faint && !(d_runs && d_runs->open()) &&
           !(d_watch && d_watch->last_busy() + d_watch->grid().length > averaged_from) &&
           std::sqrt(coherence(d_window.measured.matrix, d_layout.shape.channels)) <
               coupling + 3 / std::sqrt(samples);
}

//! Quiet windows stand for the noise until it changes.
void judge::check_background()
{
    const int channels = d_layout.shape.channels;
    const bool revised =
        d_watch && std::exchange(d_revision, d_watch->revision()) != d_watch->revision();
    // What the antennas shared has left, so it was a signal.
    const float shared = coherence(noise().matrix, channels);
    const bool uncoupled = shared * d_samples > constants::certain &&
                           coherence(d_window.measured.matrix, channels) < 0.25f * shared;
    const double scatter = std::sqrt(d_window.variance / d_samples);
    const bool left =
        d_unlike >= falling_streak && d_window.power < noise().power * (1 - 3 * scatter);
    // A test of level would stay blind for long after the gain is turned down.
    const bool fell = d_method && d_method->uses_level() &&
                      d_window.power < noise().power * (0.95 - 8 * scatter);
    if (revised || uncoupled || fell || left || d_unlike >= longest_streak) {
        d_quiet->clear();
        d_unlike = 0;
    }
}

//! Learns from the window, and returns its statistic unless that comes late.
double judge::examine(const condition& state, verdict& found)
{
    window_runs::sighting& seen = found.seen;
    const double power = double(d_window.power) * (1 + state.limited);
    const sighted known = sight(power);
    if (d_quiet)
        check_background();
    const bool quiet = d_quiet && is_quiet(known);
    bool learned = false;
    if (d_quiet) {
        if ((learned = quiet && d_quiet->empty()))
            d_quiet->add(d_window);
        if (!d_quiet->settled())
            d_quiet_from = d_start;
        // With no quiet window to compare with, the statistic is taken against white
        // noise.
        d_fixed.power = d_watch && d_watch->ready() ? d_watch->receiver().total_power()
                                                    : d_window.power;
    }
    const bool scans = !d_method || d_layout.shape.channels > 1 || (custom() && d_quiet);
    double statistic = scans ? d_scan(d_window, noise()) : 0;
    if (custom())
        custom()->push(d_method->whitened(d_window, noise()));
    else if (d_method)
        statistic = (*d_method)(d_window, noise());
    const double significance = d_prompt_null->significance(statistic);
    // The finder has seen every spectrum too, and knows better which are signals.
    seen.significance = (d_method && !custom()) || !d_watch || d_scan.antennas_decided()
                            ? significance
                            : 0;
    if (quiet && !learned) {
        d_unlike = significance < unusual || (d_runs && seen.significance > 0)
                       ? 0
                       : d_unlike + 1;
        if (significance < unusual || !d_quiet->settled())
            d_quiet->add(d_window);
    }

    seen.noise_power = d_level_known                 ? d_fixed.power
                       : d_watch && d_watch->ready() ? d_watch->receiver().total_power()
                       : d_method && d_method->uses_level() ? noise().power
                                                            : power;
    if (scans && !d_level_known)
        seen.noise_power = std::min(
            seen.noise_power, power * std::max(1e-7f, 1 - std::sqrt(d_scan.coherence())));
    seen.signal_power = power - seen.noise_power;
    seen.boxed = known.on;
    seen.first = std::exchange(d_first, false);

    found.judged = true;
    found.on = known.on && expects_receiver();
    found.standing =
        (found.on && known.standing) || (d_quiet && d_runs && d_runs->standing());
    found.flooded = !expects_receiver() && power > flood * seen.noise_power;
    return statistic;
}

void judge::decide(verdict known, double statistic, findings& out)
{
    window_runs::sighting& seen = known.seen;
    const bool judged = known.judged && !std::isnan(statistic);
    const double significance = judged ? d_null->significance(statistic) : 0;
    // Where the finder has no say, a flood of power without structure could hide
    // anything.
    if (judged && (!known.flooded || statistic > d_threshold))
        out.decisions[known.index] = {
            known.on || statistic > d_threshold,
            true,
            known.standing,
            float(statistic),
            float(d_threshold),
            decibels(seen.signal_power / seen.noise_power),
            p_value_of(std::max<double>(significance, known.on ? constants::certain : 0))
        };
    if (d_runs && custom() && !d_quiet) {
        seen.significance = significance;
        d_runs->add(seen, d_book, out.events);
    }
}

void judge::flush(findings& out)
{
    const std::vector<verdict> waiting = std::exchange(d_waiting, {});
    const bool any = std::any_of(
        waiting.begin(), waiting.end(), [](const verdict& each) { return each.judged; });
    const std::vector<double> values = any ? custom()->evaluate() : std::vector<double>();
    auto value = values.begin();
    for (const verdict& each : waiting)
        decide(each, each.judged ? *value++ : 0, out);
}

void judge::report(bool usable, findings& out)
{
    const std::size_t at = out.correlations.size();
    out.correlations.resize(at + d_report_lags - 1);
    out.snapshots.push_back(
        usable ? d_samples * (*d_whitener)(d_window, noise(), &out.correlations[at]) : 0);
}

void judge::assess(const condition& state, findings& out)
{
    verdict known{ out.decisions.size(),
                   { { d_start, d_start + d_layout.shape.window } } };
    out.decisions.emplace_back();
    const bool sound = !d_spoiled && state.sound && d_window.measured.usable() &&
                       (!d_offset || (*d_offset)(d_window.measured));
    if (sound)
        observe(state);
    show_spectrum(sound, out);
    // Until there has been a frame, a standing signal would pass for the noise.
    const bool ready = sound && (!d_quiet || !d_watch || d_watch->ready());
    const double statistic = ready ? examine(state, known) : 0;
    // What is learned depends on the runs, so then they cannot wait for a user's
    // statistic.
    if (d_runs && (!custom() || d_quiet))
        d_runs->add(known.seen, d_book, out.events);
    if (custom())
        d_waiting.push_back(known);
    else
        decide(known, statistic, out);
    if (custom() && (custom()->full() || d_whitener))
        flush(out);
    if (d_whitener)
        report(out.decisions.back().valid && (!d_quiet || d_quiet->settled()), out);
}

} // namespace gr::covsense::kernel
