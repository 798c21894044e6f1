// SPDX-License-Identifier: GPL-3.0-or-later
// Whether a track is a transmission, or the receiver's own.
#include "finder.h"

namespace gr::covsense::kernel {

using namespace constants;

//! The DC offset clicks when it jumps, and has a tail after a strong signal.
bool finder::is_offset(const track& each) const
{
    // A click's spectrum falls with the square of the distance.
    const double reach = std::max(std::abs(d_grid.frequency(each.main.low)),
                                  std::abs(d_grid.frequency(each.main.high - 1)));
    if (reach > 4 * offset_zone || !d_receiver.expects_receiver())
        return false;
    const auto precedes = [&](const track& strong) {
        return strong.power() >
                   std::max<float>(d_grid.bins, each.power() * capture_ratio) &&
               each.first > strong.last - instant &&
               each.first <= strong.last + review_frames + each.blur() &&
               !strong.active();
    };
    const auto& open = d_tracker.tracks();
    const bool dies_away =
        each.length() < (each.strength < 0.6f ? d_grid.horizon() : 2 * offset_memory);
    if (reach < offset_zone &&
        each.power() * each.band.of(d_receiver.unit()).mean() < offset_tolerance &&
        dies_away &&
        (std::any_of(open.begin(), open.end(), precedes) ||
         std::any_of(d_past.begin(), d_past.end(), precedes)) &&
        !each.standing)
        return true;
    if (each.length() > batch_frames + 2 * instant)
        return false;
    offset_state most = offset_state::steady;
    for (std::int64_t t = std::max<std::int64_t>(0, each.first - 1);
         t <= std::min(each.last + instant, d_tracker.latest());
         ++t)
        most = std::max(most, d_offsets[t % d_offsets.size()]);
    // A pulse of a carrier leaves the mean where it found it.
    const std::int64_t after = std::min(each.last + instant - 1, d_tracker.latest());
    return most == offset_state::jumped ||
           (most == offset_state::moved && each.length() <= instant + 1 &&
            each.power() < offset_tolerance * d_grid.bins &&
            (after < 0 || d_offsets[after % d_offsets.size()] == most));
}

bool finder::is_keyed(const track& signal) const
{
    return signal.pauses > 2 && signal.power() > d_receiver.measurable() &&
           signal.longest_pause > signal.blur();
}

//! A survey of few frames overlooks spurs, and so does one of a band that a signal
//! covered.
bool finder::may_be_noise(const track& signal) const
{
    const bool wide = signal.sums.frames >= review_frames &&
                      signal.main_width > d_grid.line_width() * 0.7f &&
                      signal.power() > 1.5f * d_receiver.measurable();
    const bool line = !wide && d_receiver.may_be_line(signal.band, signal.power());
    if (!signal.standing)
        return !signal.vetted && signal.unmeasured &&
               signal.longest_pause <= signal.blur() &&
               (signal.active() || signal.on_at_end ||
                (signal.length() > 2 * review_frames &&
                 signal.main_width < d_grid.blur)) &&
               (signal.level < agc_range || line);
    // A spur was there for the survey, and does not end.
    if (!d_surveyed_run || signal.modulated ||
        (!signal.active() && !signal.on_at_end &&
         signal.power() > d_receiver.measurable() &&
         d_tracker.latest() - signal.last > review_frames))
        return false;
    // The survey let this much pass for the floor's own shape.
    if (d_receiver.learns() &&
        signal.level < (d_receiver.surveyed_signal(signal.band) ? 0.3f : 1.5f))
        return true;
    return line && !is_keyed(signal) &&
           (!d_receiver.surveyed_wide(signal.band) ||
            signal.power() < measurable_line / 3);
}

bool finder::evident(const track& signal) const
{
    const float level = signal.level * signal.strength,
                power = level * signal.band.width();
    return present(signal) &&
           ((level > 2 && power > measurable_line) ||
            (level > 1 && power > d_grid.bins / 16) || power > 0.5f * d_grid.bins ||
            (signal.standing && d_receiver.surveyed_signal(signal.band)));
}

bool finder::credible(const track& signal) const
{
    const auto haunts = [&](const track& parent) {
        return &parent != &signal && d_kin.may_be_ghost(signal, parent);
    };
    const auto& open = d_tracker.tracks();
    return !is_offset(signal) && !may_be_noise(signal) &&
           std::none_of(open.begin(), open.end(), haunts) &&
           std::none_of(d_past.begin(), d_past.end(), haunts);
}

bool finder::present(const track& signal) const
{
    const std::int64_t pause = d_tracker.latest() - signal.last;
    return (signal.absence < (signal.dips > 1 ? convincing : probable) ||
            (signal.standing && signal.pauses > 1 &&
             4 * pause <= 5 * signal.longest_pause)) &&
           !is_offset(signal) && !may_be_noise(signal);
}

} // namespace gr::covsense::kernel
