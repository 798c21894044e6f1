// SPDX-License-Identifier: GPL-3.0-or-later
// Making one track of each transmission.
#include "finder.h"

namespace gr::covsense::kernel {

using namespace constants;

void finder::drop_ghosts()
{
    for (place child = tracks().begin(); child != tracks().end();) {
        if (child->drifted) {
            ++child;
            continue;
        }
        track* parent = nullptr;
        for (auto* list : { &tracks(), &d_past })
            for (track& each : *list)
                if (&each != &*child && (!parent || each.power() > parent->power()) &&
                    d_kin.is_ghost(*child, each))
                    parent = &each;
        // More frames can show that it was chance, or an error of the floor.
        const bool faded = d_grid.dof(child->sums.frames, child->band.width()) *
                               evidence_of(child->level) <
                           convincing;
        const bool finished = d_observed.stop != INT64_MAX;
        const bool long_gone =
            finished || d_tracker.latest() - child->last > review_frames;
        const bool nothing =
            faded || ((finished || !child->active()) &&
                      (is_offset(*child) || (long_gone && may_be_noise(*child))));
        if (parent && parent->active())
            parent->adopt(*child);
        else if (parent || nothing)
            retracted.insert(retracted.end(), child->ids.begin(), child->ids.end());
        child = parent || nothing ? erase(child) : std::next(child);
    }
}

template <class Belong>
void finder::join(Belong belong)
{
    for (place a = tracks().begin(); a != tracks().end(); ++a)
        for (place b = tracks().begin(); b != tracks().end();)
            if (a->serial < b->serial && belong(*a, *b)) {
                a->merge(*b);
                inherit(*a, b->drifted);
                erase(b);
                b = tracks().begin();
            } else {
                ++b;
            }
}

// One frame of a short pulse shows a ragged spectrum, which is found piece by piece.
void finder::join_pulses()
{
    std::map<std::uint64_t, interval> timed;
    const auto timing = [&](const track& each) {
        const auto [at, is_new] = timed.try_emplace(each.serial);
        const auto found =
            is_new && d_samples
                ? pulses(each, d_grid.samples(each.first - 1, each.last + 1), HUGE_VAL)
                : std::vector<pulse>();
        return at->second = found.empty() ? at->second : found[0].samples;
    };
    // Keyed neighbours' pulses coincide time and again. Each is its own sender's.
    const auto resumes = [&](const track& pulse) {
        return std::any_of(tracks().begin(), tracks().end(), [&](const track& sender) {
            return sender.first < pulse.first - instant && sender.length() > instant &&
                   sender.band.width() < 4 * pulse.band.width() &&
                   sender.band.shared(pulse.band) > 0 &&
                   d_kin.same_transmission(sender, pulse);
        });
    };
    join([&](const track& a, const track& b) {
        if (std::max(a.last, b.last) - std::min(a.first, b.first) >= instant ||
            a.active() || b.active() ||
            std::min(a.last, b.last) < d_tracker.latest() - 2 * review_frames)
            return false;
        if (-a.band.shared(b.band) <=
            std::max(a.band.width(), b.band.width()) + d_grid.line_width())
            return true;
        // Slivers far apart are rather the excursions of other signals.
        if (-a.band.shared(b.band) > ragged_gap * (a.band.width() + b.band.width()) ||
            d_kin.parted(a, b) || resumes(a) || resumes(b))
            return false;
        const interval one = timing(a), other = timing(b);
        const std::int64_t shared =
            std::min(one.stop, other.stop) - std::max(one.start, other.start);
        return 3 * shared > std::max(one.length(), other.length());
    });
}

// What shows at the edge of a signal that is on, and is as strong, is that signal. Left
// apart, each would hide the other.
void finder::join_neighbours()
{
    join([&](const track& a, const track& b) {
        return b.first > d_tracker.latest() - instant && a.active() && b.active() &&
               a.band.shared(b.band) >= 0 && b.level * capture_ratio > a.level &&
               b.level < capture_ratio * a.strongest *
                             (a.length() > instant ? 1 : time_range) &&
               (b.band.width() < 3 * a.band.width() + d_grid.line_width() ||
                a.length() <= instant) &&
               a.fence.empty() && (a.sums.frames < review_frames || !may_be_noise(a));
    });
}

void finder::join_pieces()
{
    const auto settled = [&](const track& each) {
        return d_tracker.latest() - each.first >= instant || d_observed.stop != INT64_MAX;
    };
    join([&](const track& a, const track& b) {
        return ((settled(a) && settled(b)) || std::abs(a.first - b.first) <= 1) &&
               d_kin.same_transmission(a, b) && is_offset(a) == is_offset(b) &&
               (may_be_noise(a) == may_be_noise(b) || a.sums.frames < review_frames) &&
               (credible(a) == credible(b) || a.main.shared(b.main) > 0 ||
                std::abs(std::log(a.power() / b.power())) > 2);
    });
}

// What was on from the start has no common onset to show that it is one signal.
void finder::join_lobes()
{
    if (!d_samples)
        return;
    const std::int64_t latest = d_tracker.latest();
    std::optional<close_look> look;
    const auto coherent = [&](const track& a, const track& b) {
        const auto lasts = [&](const track& each) {
            return (each.standing || each.unmeasured) && each.active() && !each.drifted &&
                   each.band.width() > d_grid.line_width();
        };
        if (!lasts(a) || !lasts(b) || a.band.shared(b.band) > 0 ||
            -a.band.shared(b.band) > 2 * std::max(a.band.width(), b.band.width()))
            return false;
        if (!look)
            look.emplace(*d_samples,
                         d_grid,
                         interval{ std::max(d_observed.start, d_samples->held().start),
                                   d_grid.samples(latest, latest).stop });
        return look->coherent(a.band, b.band);
    };
    for (place lobe = tracks().begin(); lobe != tracks().end();) {
        const place main =
            std::find_if(tracks().begin(), tracks().end(), [&](const track& each) {
                return each.power() > lobe->power() && coherent(each, *lobe);
            });
        if (main == tracks().end()) {
            ++lobe;
            continue;
        }
        if (main->power() > capture_ratio * lobe->power())
            main->adopt(*lobe);
        else
            main->merge(*lobe);
        lobe = erase(lobe);
    }
}

// Neighbours that start apart are found apart. Those that were on from the start were
// not.
void finder::part_neighbours()
{
    for (place at = tracks().begin(); at != tracks().end();) {
        const std::optional<int> valley =
            at->standing && at->active() ? d_kin.divide(*at) : std::nullopt;
        if (!valley) {
            ++at;
            continue;
        }
        track& upper = d_tracker.copy(*at);
        upper.band.low = *valley + 1;
        at->band.high = *valley;
        for (auto [own, other] : { std::pair(&*at, &upper), std::pair(&upper, &*at) }) {
            other->band.of(own->sums.excess) = other->band.of(own->sums.seen) = 0;
            own->pending = tally(d_grid.bins);
            own->fence.push_back(*valley);
        }
        // One may have ended while the other kept the track on.
        for (track* const part : { &*at, &upper }) {
            part->reshape();
            if (const int absent = d_kin.frames_absent(*part); absent > instant) {
                part->last -= absent;
                part->pulse_first = std::min(part->pulse_first, part->last);
                part->absence = convincing;
            }
        }
    }
}

} // namespace gr::covsense::kernel
