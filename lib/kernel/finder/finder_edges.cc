// SPDX-License-Identifier: GPL-3.0-or-later
// A transmission's first and last samples.
#include "finder.h"

#include <numeric>
#include <utility>

namespace gr::covsense::kernel {

using namespace constants;

interval finder::samples_of(const track& signal) const
{
    const interval frames = d_grid.samples(signal.first, signal.last);
    const std::int64_t start =
        signal.standing ? d_observed.start
                        : std::max(d_observed.start, signal.start.value_or(frames.start));
    return { start,
             std::clamp(frames.stop, start + 1, std::max(start + 1, d_observed.stop)) };
}

std::vector<pulse> finder::pulses(const track& each, interval samples, double pause) const
{
    company others;
    for (const auto* list : { &d_tracker.tracks(), &d_past })
        for (const track& other : *list) {
            if (&other == &each ||
                !d_grid.samples(other.first - 1, other.last + 1).meets(samples))
                continue;
            const bool apart = other.band.shared(each.band) <= 0;
            // What lies beside it is filtered out. What comes before or after is cut off.
            if (apart || 2 * other.band.width() < each.band.width())
                others.beside.push_back(other.band.widened(!apart));
            else if (other.last < each.first - 1)
                samples.start = std::max(
                    samples.start,
                    d_grid.samples(other.last + 1, each.first).start + d_grid.hop / 2);
            else if (other.first > each.last + 1)
                samples.stop = std::min(samples.stop,
                                        d_grid.samples(each.last, other.first - 1).stop -
                                            d_grid.hop / 2);
            else
                others.beneath +=
                    other.level * other.band.shared(each.band) / each.band.width();
        }
    samples = { std::max(samples.start, d_observed.start),
                std::min(samples.stop, d_observed.stop) };
    return pulses_of(each, samples, pause, others, *d_samples, d_receiver);
}

//! The samples by which a track's frames may be out.
std::int64_t finder::edge_error(const track& each) const
{
    return std::int64_t((instant - 1 + each.blur()) * d_grid.hop);
}

//! Whether its samples can tell more of its edges than its frames do.
bool finder::is_sharp(const track& each) const
{
    return d_samples && each.blur() < instant;
}

/*!
 * Reports what lies before any pause that frames are too long to show, up to the sample
 * \p up_to. Without that it reports the last part too. Returns whether it found any part.
 */
bool finder::cut(track& each, std::optional<std::int64_t> up_to)
{
    const double pause = d_kin.pause_of(each);
    const bool too_soon =
        up_to && *up_to - std::max(each.cut_to, samples_of(each).start) <=
                     4 * review_frames * d_grid.hop;
    if (!is_sharp(each) || pause >= instant * d_grid.hop || too_soon)
        return false;
    const interval frames = d_grid.samples(each.first, each.last);
    const interval searched{ each.start
                                 ? std::max(*each.start,
                                            std::max<std::int64_t>(0, each.cut_to) -
                                                std::int64_t(2 * pause))
                                 : frames.start - edge_error(each),
                             up_to.value_or(frames.stop + edge_error(each)) };
    std::vector<pulse> found = pulses(each, searched, pause);
    // The first may continue what was searched before.
    if (each.start && !found.empty() && each.cut_to > *each.start)
        found[0].samples.start = *each.start;
    each.cut_to = up_to.value_or(0);
    if (found.empty())
        return false;

    const double energy = std::accumulate(
        found.begin(), found.end(), 0.0, [](double sum, const pulse& one) {
            return sum + one.energy;
        });
    const double length = frames.length(),
                 before =
                     std::max<std::int64_t>(0, searched.start - frames.start) / length;
    const double share =
        (std::min(searched.stop, frames.stop) - frames.start) / length - before;
    for (std::size_t k = 0; k + up_to.has_value() < found.size(); ++k)
        if (found[k].samples.length() > impulse_length)
            report(each,
                   found[k].samples,
                   (k == 0) * before + share * found[k].energy / energy);
    if (up_to) {
        each.standing &= found.size() == 1;
        each.begin_at(found.back().samples.start);
    }
    return true;
}

void finder::find_start(track& each) const
{
    const std::int64_t start = d_grid.samples(each.first, each.last).start,
                       error = edge_error(each);
    const auto found = is_sharp(each) && !each.standing
                           ? pulses(each, { start - error, start + 2 * error }, HUGE_VAL)
                           : std::vector<pulse>();
    each.start = found.empty() ? start : found[0].samples.start;
}

void finder::report_all(track& each)
{
    if (cut(each, {}))
        return;
    if (!each.start)
        find_start(each);
    const std::int64_t stop = d_grid.samples(each.first, each.last).stop,
                       error = edge_error(each);
    interval own = samples_of(each);
    const bool lasted =
        d_observed.stop != INT64_MAX &&
        (each.on_at_end || d_observed.stop - stop <=
                               (each.standing ? each.longest_pause + 1 : 0) * d_grid.hop);
    if (lasted)
        own.stop = d_observed.stop;
    if (is_sharp(each) && !each.was_gain && !(lasted && each.standing))
        if (const auto found = pulses(each, { stop - 2 * error, stop + error }, HUGE_VAL);
            !found.empty())
            own.stop = std::max(own.start + 1, found.back().samples.stop);
    report(each, own, 1);
}

void finder::report(track& each, interval samples, double share)
{
    if (each.standing)
        samples.start = d_observed.start;
    // What is on this close to the end has not been seen to stop.
    if (d_observed.stop - samples.stop <
        std::int64_t(impulse_length + d_grid.bins / each.main_width))
        samples.stop = d_observed.stop;
    findings.push_back({ event_book::describe(each, samples, share, d_receiver),
                         std::exchange(each.ids, {}) });
    each.standing = false;
    each.drifted.reset();
}

} // namespace gr::covsense::kernel
