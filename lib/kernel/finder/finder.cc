// SPDX-License-Identifier: GPL-3.0-or-later
#include "finder.h"

#include <utility>

namespace gr::covsense::kernel {

using namespace constants;

finder::finder(const frame_grid& grid,
               const frame_ring& frames,
               const sample_history* samples,
               const receiver_model& receiver)
    : d_grid(grid),
      d_samples(samples),
      d_receiver(receiver),
      d_tracker(grid),
      d_kin(grid, frames, samples, receiver),
      d_offsets(frames.capacity())
{
}

void finder::restart(std::int64_t frame, std::int64_t start, bool surveyed)
{
    d_surveyed_run = surveyed;
    d_kin.restart();
    d_tracker.restart(frame);
    d_past.clear();
    std::fill(d_offsets.begin(), d_offsets.end(), offset_state::steady);
    findings.clear();
    retracted.clear();
    d_first_frame = d_revised = frame;
    d_observed = { start, INT64_MAX };
}

void finder::add(const cells& whitened, offset_state offset)
{
    d_tracker.add(whitened, d_receiver.allowed());
    const std::int64_t latest = d_tracker.latest();
    d_offsets[latest % d_offsets.size()] = offset;
    d_kin.set_latest(latest);
    if (std::exchange(d_revision, d_receiver.revision()) != d_receiver.revision())
        d_revised = latest;
    for (track& each : tracks()) {
        if (each.last == latest || each.sums.frames == each.length())
            each.noise_power = d_receiver.power();
        if (each.serial >= d_next_serial) {
            d_next_serial = each.serial + 1;
            each.unmeasured = floor_unknown_under(each);
        }
        if (each.unmeasured && each.last == latest && each.length() < compared &&
            each.sums.frames <= each.shaped_at + 1 &&
            each.band.width() > 2 * d_grid.line_width())
            each.unmeasured = !d_kin.was_emptier(each, d_revised);
        relate_to_start(each);
    }
    if ((latest + 1 - d_first_frame) % review_frames == 0)
        review();
    else if (std::any_of(tracks().begin(), tracks().end(), [&](const track& each) {
                 return each.first > latest - instant;
             }))
        join_neighbours();
}

bool finder::floor_unknown_under(const track& each) const
{
    // A standing signal hides spurs, and its skirts bend the floor that is fitted.
    const auto hid = [&](const track& other) {
        const bool spur = other.last > each.first - review_frames - each.blur() &&
                          other.band.width() > 2 * each.band.width() &&
                          d_receiver.may_be_line(each.band, each.power());
        const bool bent = !other.active() &&
                          other.last > each.first - d_grid.horizon() / 2 &&
                          other.level > capture_ratio && each.level < 1.5f;
        return other.early && (spur || bent) &&
               other.footprint.widened(other.band.width() / 2).shared(each.band) > 0;
    };
    // What has been seen to leave the same band is not the floor when it returns.
    const auto was_there = [&](const track& other) {
        return !other.active() && other.sums.frames > review_frames &&
               4 * other.band.shared(each.band) >
                   3 * std::max(other.band.width(), each.band.width()) &&
               other.band.width() > 2 * d_grid.line_width() && !may_be_noise(other);
    };
    return each.first > d_first_frame + instant &&
           std::none_of(tracks().begin(), tracks().end(), was_there) &&
           (2 * each.band.of(d_receiver.inferred()).count() > each.band.width() ||
            std::any_of(tracks().begin(), tracks().end(), hid) ||
            std::any_of(d_past.begin(), d_past.end(), hid));
}

//! It may have been on before, if it pauses for as long as it took to show.
void finder::relate_to_start(track& each) const
{
    const std::int64_t late = each.first - d_first_frame - 1;
    const bool in_survey =
        late < 4 * review_frames && each.sums.frames > 2 * late + 2 * review_frames &&
        each.level > 2 && d_receiver.learns() && d_receiver.surveyed_signal(each.band);
    // One long gap between packets does not make so long a pause usual.
    const std::int64_t paused = each.last - each.first + 1 - each.sums.frames;
    const bool usual =
        late < review_frames || (each.pauses > 1 && late * each.pauses <= 2 * paused);
    each.standing |=
        in_survey ||
        late <= std::max<float>(each.blur() + 0.5f, usual * each.longest_pause * 1.25f);
    each.early |= (each.standing && each.last > d_first_frame) ||
                  (each.longest_pause == 0 && late < 2 * review_frames &&
                   late <= (standing_pause - 1) * (each.sums.frames - 0.5f));
}

void finder::skip()
{
    d_tracker.skip();
    if ((d_tracker.latest() + 1 - d_first_frame) % review_frames == 0)
        review();
}

void finder::add_margin(const cells& residual)
{
    d_tracker.add_margin(residual, d_receiver.allowed());
    for (track& each : tracks())
        each.noise_power =
            each.first >= d_tracker.latest() - 1 ? d_receiver.power() : each.noise_power;
}

void finder::mask(std::int64_t frame, cells& weights) const
{
    for (const auto* list : { &d_tracker.tracks(), &d_past })
        for (const track& each : *list)
            if (frame >= each.first - 1 - each.blur() &&
                (frame <= each.last + 1 + each.blur() || each.active())) {
                simd::fill(each.footprint.widened(1).within({ 0, d_grid.bins }),
                           0,
                           weights.data());
                for (const span bins : each.haunts)
                    simd::fill(bins, 0, weights.data());
            }
}

void finder::review()
{
    const std::int64_t latest = d_tracker.latest();
    d_kin.set_latest(latest);
    d_past.remove_if(
        [&](const track& each) { return each.last < latest - d_grid.horizon(); });
    for (track& each : tracks())
        examine(each);
    join_neighbours();
    join_pulses();
    drop_ghosts();
    join_pieces();
    // Standing signals are looked at each time that there is twice as much to go by.
    if (const std::int64_t reviews = (latest + 1 - d_first_frame) / review_frames;
        reviews >= 4 && reviews <= 32 && (reviews & (reviews - 1)) == 0) {
        part_neighbours();
        join_lobes();
    }
    for (place at = tracks().begin(); at != tracks().end();) {
        // Whatever follows within the pause needs time to be found.
        const double patience = d_kin.pause_of(*at) / d_grid.hop +
                                std::min<double>(3 * at->blur(), d_grid.horizon() / 4);
        const double wait = patience + review_frames + instant;
        // A pause that is only inferred gives way to a signal that returns meanwhile, but
        // a lone, strong pulse has shown no keying.
        const bool lone =
            at->length() < instant && at->level > capture_ratio && !at->early;
        at->patience = d_kin.has_hold() || lone ? patience : HUGE_VALF;
        const std::int64_t pause = latest - at->last;
        if (pause - std::min<std::int64_t>(at->unseen, d_grid.horizon() / 2) > wait &&
            ((!at->active() && !awaits_parent(*at)) ||
             pause > d_grid.horizon() * 3 / 4)) {
            at = close(at);
            continue;
        }
        if (at->length() > 4 * review_frames)
            cut(*at, d_grid.samples(at->first, at->last - instant).stop);
        ++at;
    }
}

//! A stronger track in its band is pausing, and may yet show that this is part of it.
bool finder::awaits_parent(const track& each) const
{
    return std::any_of(tracks().begin(), tracks().end(), [&](const track& other) {
        return other.band.shared(each.band) > 0 && other.first < each.first &&
               other.last < each.last - instant &&
               other.power() * other.sums.frames >
                   capture_ratio * each.power() * each.sums.frames;
    });
}

//! What needs its samples is settled while they are still held.
void finder::examine(track& each)
{
    if (each.shaped_at < each.sums.frames &&
        (!each.active() || each.sums.frames < 4 * review_frames))
        each.reshape();
    if (each.blur() > 1 && each.length() < d_grid.horizon() && each.active())
        d_tracker.look_back(each);
    const std::int64_t age = d_tracker.latest() - each.pulse_first;
    // Only what outweighs the noise can drive a converter to its rails.
    if (d_samples && !each.clipped && each.power() > 4 * d_grid.bins &&
        d_tracker.latest() - each.last < review_frames &&
        (age < 2 * review_frames || age / review_frames % (4 * review_frames) == 0)) {
        const std::int64_t middle =
            d_grid.samples((each.pulse_first + each.last) / 2, each.last).start;
        const std::int64_t from =
            std::max(middle, d_grid.samples(each.last - review_frames, each.last).start);
        each.clipped = d_samples->clipped({ from, from + d_grid.hop });
    }
    if (!each.start && each.length() > d_grid.horizon() / 2)
        find_start(each);
}

finder::place finder::erase(place each)
{
    d_kin.forget(*each);
    return tracks().erase(each);
}

//! A signal at one end of the band goes on at the other.
bool finder::wraps_round(const track& a, const track& b) const
{
    const track& low = a.band.low < b.band.low ? a : b;
    const track& high = a.band.low < b.band.low ? b : a;
    const float slack = instant + std::max(a.blur(), b.blur());
    return !d_grid.real && &a != &b && low.band.low <= 1 &&
           high.band.high >= d_grid.bins - 1 &&
           a.band.width() + b.band.width() <= d_grid.bins * 2 / 3 &&
           std::abs(a.first - b.first) <= slack && std::abs(a.last - b.last) <= slack;
}

void finder::inherit(track& heir, const std::optional<event>& path)
{
    if (path)
        heir.drifted = heir.drifted ? joined(*path, *heir.drifted) : *path;
}

finder::place finder::close(place each)
{
    const auto track_that = [&](auto fits) {
        return std::find_if(tracks().begin(), tracks().end(), fits);
    };
    const place before =
        track_that([&](const track& one) { return d_kin.drifts_into(one, *each); });
    if (before != tracks().end())
        close(before);
    const place after =
        track_that([&](const track& one) { return d_kin.drifts_into(*each, one); });

    const span band = each->band, footprint = each->footprint;
    const place other =
        track_that([&](const track& one) { return wraps_round(*each, one); });
    if (other != tracks().end() && after == tracks().end()) {
        const track& low = other->band.low < band.low ? *other : *each;
        const track& high = other->band.low < band.low ? *each : *other;
        each->footprint = { high.footprint.low,
                            d_grid.bins +
                                std::min(low.footprint.high, high.footprint.low) };
        each->band = { high.band.low, d_grid.bins + low.band.high };
        other->band.of(each->profile) = other->band.of(other->profile);
        each->skirt = each->skirt.max(other->skirt);
        each->ids.insert(each->ids.end(), other->ids.begin(), other->ids.end());
        inherit(*each, other->drifted);
        erase(other);
    }
    const std::size_t reported = findings.size();
    report_all(*each);
    if (each->drifted) // nothing of its own was long enough to report
        findings.push_back({ *each->drifted, std::exchange(each->ids, {}) });
    if (after != tracks().end() && findings.size() > reported) {
        inherit(*after, findings.back().found);
        after->ids.insert(
            after->ids.begin(), findings.back().ids.begin(), findings.back().ids.end());
        findings.pop_back();
    }
    each->band = band;
    each->footprint = footprint;
    retracted.insert(retracted.end(), each->ids.begin(), each->ids.end());
    each->absence = convincing;
    d_kin.forget(*each);
    const place next = std::next(each);
    d_past.splice(d_past.end(), tracks(), each);
    return next;
}

void finder::drop(const track& signal)
{
    if (signal.drifted)
        findings.push_back({ *signal.drifted, signal.ids });
    else
        retracted.insert(retracted.end(), signal.ids.begin(), signal.ids.end());
    erase(std::find_if(tracks().begin(), tracks().end(), [&](const track& each) {
        return &each == &signal;
    }));
}

void finder::end_rise()
{
    const float passband = d_grid.usable().of(d_receiver.passband()).sum();
    for (place at = tracks().begin(); at != tracks().end();) {
        at->was_gain = at->last > d_tracker.latest() - review_frames &&
                       3 * at->band.of(d_receiver.passband()).sum() > passband;
        if (!at->was_gain)
            at->forget_skirts();
        at = at->was_gain ? close(at) : std::next(at);
    }
}

void finder::finish(std::int64_t stop)
{
    d_observed.stop = stop;
    review();
    // Nothing more will be learned of them, so they are judged as ended.
    for (track& each : tracks()) {
        each.reshape();
        each.on_at_end = present(each);
        if (!each.standing || !each.on_at_end)
            each.absence = convincing;
    }
    join_pulses();
    drop_ghosts();
    join_pieces();
    while (!tracks().empty())
        close(tracks().begin());
}

} // namespace gr::covsense::kernel
