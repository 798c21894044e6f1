// SPDX-License-Identifier: GPL-3.0-or-later
#include "band_watch.h"

#include "../spectrum/spectrum.h"

#include <utility>

namespace gr::covsense::kernel {

using namespace constants;

band_watch::band_watch(const frame_grid& grid,
                       int channels,
                       const noise_setting& noise,
                       const event_settings& settings,
                       event_book& book)
    : d_grid(grid),
      d_hold(settings.hold),
      d_samples(channels
                    ? std::optional<sample_history>(std::in_place, channels, grid.real)
                    : std::nullopt),
      d_frames(grid),
      d_offsets(d_frames.capacity()),
      d_receiver(grid, noise, settings.fixed_gain),
      d_finder(grid, d_frames, d_samples ? &*d_samples : nullptr, d_receiver),
      d_book(book),
      d_whitened(grid.bins)
{
    settings.validate();
    if (d_samples)
        d_spectrogram.emplace(*d_samples, !declared_white(noise));
}

void band_watch::follow(const timeline& stream,
                        const timeline::disturbance& found,
                        std::int64_t next,
                        std::vector<event>& out)
{
    if (found.broken || found.spoiled)
        finish(out);
    if (found.new_band) {
        d_seen = d_surveyed = 0;
        ++d_hindsights;
        if (d_spectrogram)
            d_spectrogram->interrupt(true);
    }
    d_finder.set_timing(d_hold, stream.sample_rate());
    if (d_running || found.spoiled)
        return;
    // Frames keep to one grid, whatever was left out.
    const std::int64_t frame =
        std::max(d_next, round_up(next - d_grid.origin, d_grid.hop) / d_grid.hop);
    for (std::int64_t t = std::max(d_next, frame - d_frames.capacity()); t < frame; ++t)
        d_frames.quality(t) = frame_quality::bad;
    d_frames.quality(frame - 1) = frame_quality::bad;
    d_next = d_run_from = frame;
    d_run_start = d_sound_from = next;
    d_running = true;
    d_rise = { frame, 0 };
    d_finder.restart(frame - 1, next, !ready());
    d_finder.skip();
    if (d_samples) {
        d_samples->restart(next);
        d_spectrogram->interrupt(false);
    }
}

void band_watch::feed(const float* const* rows,
                      interval samples,
                      std::vector<event>& out,
                      frame_supply* ahead)
{
    while (d_running && d_samples->held().stop < samples.stop) {
        const std::int64_t from = d_samples->held().stop, start = d_next * d_grid.hop;
        const std::int64_t to = std::min(samples.stop, start + d_grid.length);
        d_samples->append(rows, from - samples.start, to - from);
        if (to < start + d_grid.length)
            break;
        d_frames.quality(d_next) =
            d_spectrogram->measure(start, d_frames[d_next].data(), ahead);
        d_offsets[d_next % d_offsets.size()] = d_spectrogram->offset();
        if (d_next == d_run_from)
            d_leading = d_samples->power(start - d_grid.hop, d_grid.length, 1);
        d_samples->prepare(d_grid.hop);
        take_frame(out);
        d_frames.prepare(d_next);
    }
}

void band_watch::add_frame(const cells* power, std::vector<event>& out)
{
    if (!d_running)
        return;
    d_frames.quality(d_next) = power ? frame_quality::good : frame_quality::bad;
    if (power)
        d_frames[d_next] = *power;
    take_frame(out);
}

void band_watch::take_frame(std::vector<event>& out)
{
    const std::int64_t frame = d_next++;
    const frame_quality quality = d_frames.quality(frame);
    if (quality != frame_quality::good)
        d_sound_from = d_grid.origin + frame * d_grid.hop + d_grid.length;
    if (d_seen == 0)
        d_band_from = frame;
    d_seen += young() && (d_seen > 0 || quality == frame_quality::good);
    if (young() && d_seen > 0 && d_seen >= 2 * d_surveyed) {
        survey();
        replay();
    } else if (ready()) {
        analyse(frame);
    }
    if (!ready())
        return;
    d_noise_sum += d_receiver.power();
    ++d_noise_frames;
    publish(out);
}

void band_watch::replay()
{
    const std::int64_t from = std::max(d_run_from, d_next - d_frames.capacity() + 2);
    const bool was_busy = d_last_busy >= d_run_start;
    std::vector<std::uint64_t> ids = d_finder.retracted;
    for (const track& each : d_finder.tracks())
        ids.insert(ids.end(), each.ids.begin(), each.ids.end());
    for (const finding& each : d_finder.findings)
        ids.insert(ids.end(), each.ids.begin(), each.ids.end());
    std::sort(ids.begin(), ids.end());
    d_finder.restart(from - 1, d_run_start, d_run_from <= d_band_from);
    d_rise = { from, 0 };
    d_last_calm = d_next;
    d_last_strong = INT32_MIN;
    d_calm_power = HUGE_VALF;
    search_margin(from - 1, from);
    for (std::int64_t t = from; t < d_next; ++t)
        analyse(t);
    const auto overlooked = [&](const track& each) {
        return each.standing && d_finder.evident(each);
    };
    d_hindsights +=
        !was_busy &&
        std::any_of(d_finder.tracks().begin(), d_finder.tracks().end(), overlooked);
    reclaim(ids);
}

void band_watch::analyse(std::int64_t frame)
{
    const frame_quality quality = d_frames.quality(frame);
    if (quality == frame_quality::bad)
        return d_finder.skip();
    d_current = frame;
    expect_recovery();
    if (quality == frame_quality::good)
        d_receiver.follow_gain(d_frames[frame].data(), d_finder.open());
    if (std::exchange(d_revision_seen, d_receiver.revision()) != d_receiver.revision())
        d_steady_from = frame;
    d_receiver.whiten(d_frames[frame].data(), d_whitened.data());
    d_finder.add(d_whitened, d_offsets[frame % d_offsets.size()]);
    for (const track& each : d_finder.tracks())
        if (each.last == frame && each.power() * each.strength > d_grid.bins)
            d_last_strong = frame;
    // The survey has learned from these frames already, unless the floor has moved since.
    const int spacing = batch_frames * (d_receiver.settled() ? settled_batches : 1);
    if ((frame + 1) % spacing == 0 &&
        (frame > d_band_from + d_grid.horizon() || d_steady_from > d_band_from))
        learn();
    if ((frame + 1) % review_frames == 0) {
        vet_rise();
        vet_tracks();
    }
}

// Whole frames give the first and last samples no weight. A frame that reaches past them
// does, but spreads what is on there, which the whole frame next to it accounts for.
void band_watch::search_margin(std::int64_t frame, std::int64_t neighbour)
{
    if (!d_samples || d_frames.quality(neighbour) != frame_quality::good ||
        d_samples->held().start > std::max(d_run_start, frame * d_grid.hop))
        return d_finder.skip();
    const cells power = frame < d_run_from
                            ? d_leading
                            : d_samples->power(frame * d_grid.hop, d_grid.length, 1);
    cells beside = d_frames[neighbour];
    for (int k = 1, step = neighbour > frame ? 1 : -1; k < instant; ++k)
        if (const std::int64_t t = neighbour + k * step;
            t < d_next && t >= d_run_from && d_frames.quality(t) == frame_quality::good)
            beside = beside.max(d_frames[t] / 4);
    const cells spread = smoothed(beside, d_grid.bins_in(1. / 8)) +
                         2 * smoothed(beside, 2 * d_grid.line_width() + 1) +
                         beside.mean() / ghost_ratio;
    const cells noise = d_receiver.unit() * d_receiver.power() * d_grid.bins;
    d_whitened = power / (noise.max(spread - 2 * noise) * gain_flutter);
    d_whitened.segment(d_grid.dc() - 2, 5) = 1;
    d_finder.add_margin(d_whitened.allFinite() ? d_whitened : cells::Ones(d_grid.bins));
}

//! After a replay, each start that was sent goes to what now stands in its place.
void band_watch::reclaim(const std::vector<std::uint64_t>& sent_ids)
{
    for (const std::uint64_t id : sent_ids) {
        const event& sent = d_book.announced(id);
        std::vector<std::uint64_t>* best = nullptr;
        double most = 0;
        const auto consider = [&](const event& found, std::vector<std::uint64_t>& ids) {
            const double shared = (found.bandwidth + sent.bandwidth) / 2 -
                                  std::abs(found.frequency - sent.frequency);
            const double score = std::min({ shared, found.bandwidth, sent.bandwidth }) /
                                 std::max(found.bandwidth, sent.bandwidth);
            if (found.start < sent.stop + d_grid.length &&
                sent.start < found.stop + d_grid.length && score > most) {
                most = score;
                best = &ids;
            }
        };
        for (finding& each : d_finder.findings)
            consider(each.found, each.ids);
        for (track& each : d_finder.tracks())
            consider(event_book::describe(each, d_finder.samples_of(each), 1, d_receiver),
                     each.ids);
        (best ? *best : d_finder.retracted).push_back(id);
    }
}

void band_watch::publish(std::vector<event>& out)
{
    for (track& each : d_finder.tracks()) {
        for (; each.ids.size() > 1; each.ids.pop_back())
            d_book.withdraw(each.ids.back(), each.ids[0], out);
        if (each.last != d_next - 1)
            continue;
        // What was not in the frame before lies towards this one's end.
        const std::int64_t busy = d_grid.origin + each.last * d_grid.hop +
                                  (each.pulse_first == each.last ? d_grid.length / 2 : 0);
        if (busy > d_last_busy && d_finder.evident(each))
            d_last_busy = busy;
        if (!each.ids.empty() || !d_finder.credible(each))
            continue;
        // What is near another waits for a review, which may join them.
        const bool alone = std::none_of(
            d_finder.tracks().begin(), d_finder.tracks().end(), [&](const track& other) {
                const bool goes_first =
                    !other.ids.empty() || other.power() > each.power();
                const bool with_it = std::abs(other.first - each.first) <= 1;
                return &other != &each && goes_first &&
                       (with_it ||
                        other.band.widened(2 * other.band.width()).shared(each.band) > 0);
            });
        if (alone || each.length() > 2 * review_frames)
            each.ids.push_back(d_book.announce(
                event_book::describe(each, d_finder.samples_of(each), 1, d_receiver),
                out));
    }
    if (young() && d_running)
        return;
    for (const finding& each : std::exchange(d_finder.findings, {}))
        d_book.close(each.found, each.ids, out);
    for (const std::uint64_t id : std::exchange(d_finder.retracted, {}))
        d_book.withdraw(id, {}, out);
}

void band_watch::finish(std::vector<event>& out)
{
    if (!std::exchange(d_running, false) || !ready() || d_next == d_run_from)
        return;
    if (young() && d_seen > d_surveyed) {
        survey();
        replay();
    }
    for (const int ahead : { 0, 1 })
        search_margin(d_next + ahead, d_next - 1);
    d_finder.finish(d_samples
                        ? d_samples->held().stop
                        : d_grid.origin + (d_next - 1) * d_grid.hop + d_grid.length);
    publish(out);
}

std::vector<line> band_watch::lines() const
{
    std::vector<line> found;
    const cells floor = d_receiver.floor();
    for (const steady_line& each :
         ready() ? d_receiver.lines() : std::vector<steady_line>()) {
        const int bin = int(std::lround(each.bin));
        if (bin < d_grid.usable().low || std::abs(each.bin - d_grid.dc()) < 1)
            continue;
        const double share =
            (d_grid.real ? 2 : 1) * d_receiver.line_power(each) / floor.sum();
        found.push_back({ d_book.frequency(d_grid.frequency(each.bin)),
                          decibels(share),
                          10 * std::log10(std::max(1e-5, share) * d_receiver.power()),
                          d_book.tuning() });
    }
    std::sort(found.begin(), found.end(), [](const line& a, const line& b) {
        return a.frequency < b.frequency;
    });
    return found;
}

std::vector<event> band_watch::open_events() const
{
    std::vector<event> open;
    for (const track& each : d_finder.tracks())
        if (!each.ids.empty()) {
            open.push_back(d_book.in_units(
                event_book::describe(each, d_finder.samples_of(each), 1, d_receiver)));
            open.back().id = each.ids[0];
        }
    return open;
}

std::optional<std::int64_t> band_watch::faint_since() const
{
    std::optional<std::int64_t> latest;
    for (const track& each : d_finder.tracks())
        if (each.active() && d_finder.credible(each))
            latest = std::max(latest.value_or(0), d_finder.samples_of(each).start);
    return latest;
}

std::int64_t band_watch::settled() const
{
    if (!d_running)
        return d_grid.origin + d_next * d_grid.hop;
    if (young())
        return d_run_start;
    std::int64_t sample = d_grid.samples(d_next - d_grid.horizon(), d_next).start;
    for (const track& each : d_finder.tracks())
        if (!each.active())
            sample = std::min(sample, d_grid.samples(each.last - 2, each.last).start);
    return std::max(sample, d_run_start);
}

float band_watch::take_noise_power()
{
    const float mean =
        d_noise_frames > 0 ? d_noise_sum / d_noise_frames : d_receiver.power();
    d_noise_sum = d_noise_frames = 0;
    return mean;
}

} // namespace gr::covsense::kernel
