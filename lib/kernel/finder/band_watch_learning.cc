// SPDX-License-Identifier: GPL-3.0-or-later
// What the finder leaves, as the receiver model gets it.
#include "band_watch.h"

#include "../simd/cells.h"

namespace gr::covsense::kernel {

using namespace constants;

std::optional<close_look> band_watch::look(std::int64_t from_frame) const
{
    if (!d_samples || !d_receiver.learns())
        return {};
    return close_look(
        *d_samples,
        d_grid,
        { std::max({ d_sound_from, d_samples->held().start, from_frame * d_grid.hop }),
          d_current * d_grid.hop + d_grid.length });
}

mean_spectrum band_watch::recent_mean(std::int64_t from) const
{
    std::vector<std::int64_t> chosen;
    for (std::int64_t t = std::max(from, d_next - d_frames.capacity()); t <= d_current;
         ++t)
        if (d_frames.quality(t) == frame_quality::good)
            chosen.push_back(t);
    return chosen.empty() ? mean_spectrum{ cells(), cells() }
                          : quiet_mean(d_frames, chosen, d_grid);
}

void band_watch::survey()
{
    d_surveyed = d_seen;
    d_steady_from = d_band_from;
    d_current = d_next - 1;
    d_revision_seen = d_receiver.revision();
    if (const mean_spectrum quiet = recent_mean(d_band_from); quiet.power.size()) {
        const auto close = look();
        const float step = d_samples ? d_spectrogram->step() : 0;
        d_receiver.survey(quiet, close ? &*close : nullptr, step);
    }
}

//! An AGC raises the floor again as a strong signal ends, if that lasted long enough to
//! lower it, but no higher than it was when there was none.
void band_watch::expect_recovery()
{
    const auto frame = d_frames[d_current];
    const bool calm = d_current - std::max(d_last_strong, d_band_from) > 2 * batch_frames;
    d_calm_power = std::max(calm ? 0 : d_calm_power, d_receiver.power());
    bool lowered = false;
    for (const track& each : d_finder.tracks()) {
        const float strength = each.power() * each.strength / d_grid.bins;
        if (strength <= 2 || each.sums.frames < review_frames ||
            d_current - each.last > 2 || 2 * each.band.width() >= d_grid.bins)
            continue;
        lowered = true;
        const float usual =
            simd::dot_over(each.band, d_receiver.unit().data(), each.profile.data()) *
            d_receiver.power() * d_grid.bins;
        if (usual > 4 * simd::sum_over(each.band, frame.data()))
            d_receiver.allow_rise(
                std::min({ strength,
                           agc_range,
                           gain_flutter * d_calm_power / d_receiver.power() }),
                2 * review_frames);
    }
    // The converter's own noise makes a recovery uneven, and then it opens a track.
    const float passband = d_grid.usable().of(d_receiver.passband()).sum();
    for (const track& each : d_finder.tracks())
        if (lowered && each.first >= d_steady_from && each.length() <= instant &&
            each.last == d_current - 1 &&
            2 * each.band.of(d_receiver.passband()).sum() > passband &&
            d_receiver.accept_return(1 + each.level))
            return d_finder.drop(each);
}

// A batch is learned late, so that a weak signal in it has been found by then.
void band_watch::learn()
{
    // An AGC bends the floor under a strong burst, so a calmer time is waited for.
    if (d_last_strong < d_current - 2 * batch_frames)
        d_last_calm = d_current;
    else if (d_current - d_last_calm < d_grid.horizon() && !d_receiver.reshaping())
        return;
    mean_spectrum quiet{ cells::Zero(d_grid.bins), cells::Zero(d_grid.bins) };
    cells weights(d_grid.bins);
    for (std::int64_t t = std::max(
             { d_steady_from + 1, d_run_from, d_current + 1 - 2 * batch_frames });
         t <= d_current - batch_frames;
         ++t)
        if (d_frames.quality(t) == frame_quality::good) {
            weights = 1;
            d_finder.mask(t, weights);
            if (d_grid.real)
                weights.segment(1, d_grid.dc() - 1) =
                    weights.tail(d_grid.dc() - 1).reverse();
            simd::add_weighted(d_frames[t].data(),
                               weights.data(),
                               d_grid.bins,
                               quiet.power.data(),
                               quiet.frames.data());
        }
    quiet.power /= quiet.frames.max(1);
    d_receiver.learn(quiet);
    d_revision_seen = d_receiver.revision();
}

//! An even rise of the band that lasts may be the gain's.
void band_watch::vet_rise()
{
    if (d_finder.tracks().empty()) {
        d_rise = { d_current, 0 };
        return;
    }
    const float level =
        level_of_parts(d_whitened.data(), { 0, d_grid.bins }, 0.3f, [&](int bin) {
            return d_receiver.passband()[bin] > 0;
        });
    if (level < std::sqrt(gain_flutter)) {
        d_rise = { d_current, 0 };
        return;
    }
    // What was found to be a signal is one for as long as its level holds.
    const bool surveyed = d_receiver.learns() && d_run_from <= d_band_from;
    if (d_rise.vetted == 0 && d_rise.from < d_run_from + review_frames &&
        (surveyed || d_receiver.modulated()))
        d_rise.vetted = level;
    if (d_rise.vetted > 0 && std::abs(std::log(level / d_rise.vetted)) > M_LN2 * 1.5)
        d_rise = { d_current, 0 };
    if (d_rise.vetted > 0 || d_current - d_rise.from <= d_grid.horizon())
        return;
    d_rise.vetted = level;
    const mean_spectrum recent = recent_mean(d_current - d_grid.horizon() / 2);
    const auto close = look();
    if (recent.power.size() && d_receiver.accept_rise(recent, close ? &*close : nullptr))
        d_finder.end_rise();
}

//! The survey sees a keyed line at its quietest, and so may miss its sidebands.
bool band_watch::is_modulated(const track& narrow) const
{
    if (!narrow.active() || narrow.band.width() > 2 * d_grid.line_width() + 1)
        return false;
    const auto close = look();
    return close && d_receiver.is_wider_than_a_spur(
                        narrow.band.widened(1).within(d_grid.usable()), *close);
}

//! Some tracks are the receiver's own noise, where the model could not know it.
void band_watch::vet_tracks()
{
    for (track& each : d_finder.tracks()) {
        // A burst that crossed a spur during the survey made it look wide.
        const bool suspect = d_finder.may_be_noise(each) ||
                             (each.standing && !d_finder.is_keyed(each) &&
                              d_receiver.may_be_line(each.band, each.power()));
        const int wait = each.standing ? 2 * d_grid.horizon() : d_grid.horizon() / 8;
        if (each.standing && (d_current + 1 - d_run_from) / review_frames == 8)
            each.modulated = suspect ? is_modulated(each)
                                     : each.band.width() > 2 * d_grid.line_width() &&
                                           each.level > 1.5f;
        if (!suspect || each.vetted || each.modulated ||
            each.last < d_current - review_frames || d_current - each.first < wait)
            continue;
        each.vetted = true;
        const mean_spectrum recent =
            recent_mean(std::max(each.first + 2, d_current - d_grid.horizon() / 2));
        const auto close = look(each.first + 1);
        // Its footprint may reach across another signal, which must not become the floor.
        const span own =
            each.footprint.widened(1)
                .within(each.band.widened(each.band.width() + d_grid.line_width()))
                .within(d_grid.usable());
        if (recent.power.size() &&
            d_receiver.accept_floor(
                recent, own, each.level, each.standing, close ? &*close : nullptr))
            return d_finder.drop(each);
    }
}

} // namespace gr::covsense::kernel
