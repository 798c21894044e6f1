// SPDX-License-Identifier: GPL-3.0-or-later
#include "tracker.h"

#include "../simd/cells.h"

#include <utility>

namespace gr::covsense::kernel {

using namespace constants;

static bool wider(const track* a, const track* b)
{
    return std::tuple(b->band.width(), a->serial) <
           std::tuple(a->band.width(), b->serial);
}

static bool owns_its_band(const track& each) { return each.active() && each.unseen == 0; }

tracker::tracker(const frame_grid& grid)
    : d_grid(grid),
      d_scan(grid),
      d_residuals(grid),
      d_excesses(grid),
      d_plain(d_residuals.capacity()),
      d_expected{ 0, grid.bins }
{
    for (cells* each : { &d_skirts, &d_spill, &d_open, &d_ranks, &d_seen, &d_mean })
        each->setOnes(grid.bins);
}

void tracker::restart(std::int64_t frame)
{
    d_tracks.clear();
    d_scan.clear({ 0, d_grid.bins });
    d_earliest = frame;
    d_latest = frame - 1;
    forget_expectations();
    open_all();
}

track& tracker::copy(const track& original)
{
    track& added = d_tracks.emplace_back(original);
    added.serial = d_serial++;
    added.ids.clear();
    added.drifted.reset();
    return added;
}

void tracker::skip()
{
    d_residuals[++d_latest] = 1;
    plain(d_latest) = true;
    d_scan.add(d_residuals[d_latest]);
    for (track& each : d_tracks)
        ++each.unseen;
}

void tracker::add(const cells& whitened, const leeway& allowed)
{
    ++d_latest;
    take_out_tracks(whitened);
    d_residuals.prepare(d_latest + 1);
    search(allowed);
    if (d_tracks.empty())
        return;
    d_excesses.prepare(d_latest + 1);
    follow(whitened, allowed.margin);
}

void tracker::add_margin(const cells& residual, const leeway& allowed)
{
    ++d_latest;
    d_residuals[d_latest] = residual;
    plain(d_latest) = true;
    forget_expectations();
    open_all();
    const std::uint64_t serial = d_serial;
    search(allowed);
    for (track& each : d_tracks)
        each.absence = each.serial >= serial ? convincing : each.absence;
}

void tracker::forget_expectations()
{
    if (d_expected.width() > 0)
        for (cells* each : { &d_skirts, &d_spill })
            simd::fill(d_expected, 0, each->data());
    d_expected = { d_grid.bins, 0 };
}

void tracker::take_out_tracks(const cells& whitened)
{
    forget_expectations();
    for (track& each : d_tracks)
        if (owns_its_band(each)) {
            each.expect(d_latest,
                        simd::sum_over(each.band, whitened.data()) / each.band.width() -
                            1);
            simd::add_leak(each.spilt, each.leak(), d_skirts.data(), d_spill.data());
            d_expected = d_expected.joined(each.spilt);
        }
    auto residual = d_residuals[d_latest];
    plain(d_latest) = d_expected.width() <= 0;
    if (plain(d_latest)) {
        simd::copy(whitened.data(), d_grid.bins, residual.data());
        open_all();
        return;
    }
    d_all_open = false;
    simd::take_out(whitened.data(),
                   d_grid.bins,
                   d_skirts.data(),
                   d_spill.data(),
                   d_excesses[d_latest].data(),
                   residual.data(),
                   d_open.data());
    // Narrow tracks go last, so that a wide one can be searched for what drowns it.
    for (const bool drowned : { true, false })
        for (const track& each : d_tracks) {
            if (!owns_its_band(each) || drowned != each.drowned)
                continue;
            simd::fill(each.footprint, 0, d_open.data());
            if (drowned)
                each.band.of(residual) /= 1 + skirt_margin * each.strongest;
            else
                simd::fill(each.band, 1, residual.data());
        }
}

void tracker::open_all()
{
    if (!std::exchange(d_all_open, true))
        d_open = 1;
}

void tracker::search(const leeway& allowed)
{
    d_residuals[d_latest].head(d_grid.usable().low) = 1;
    d_scan.add(d_residuals[d_latest]);
    while (const std::optional<box> seed = d_scan.next(allowed))
        if (spawn(*seed))
            d_scan.clear(seed->bins);
        else
            d_scan.pass();
}

//! The band around \p seed in frames of these \p ages, whose \p mean excess it writes
//! there.
span tracker::fit_within(span seed, span ages, cells& mean) const
{
    // Most seeds come to nothing, so the rest of the band is read only if it is needed.
    for (int margin = 2 * seed.width() + 32;; margin *= 4) {
        const span near = seed.widened(margin).within(d_grid.usable());
        simd::fill(near, 0, mean.data());
        for (int age = ages.low; age < ages.high; ++age)
            simd::add_excess(near,
                             d_residuals[d_latest - age].data(),
                             1.f / ages.width(),
                             mean.data());
        const span band = fit_band(mean, mean != 0, seed, near, ages.width(), d_grid);
        const span needed = band.widened(band.width() / 2 + 16).within(d_grid.usable());
        if (near.shared(needed) == needed.width())
            return band;
    }
}

float tracker::nats_in(std::int64_t frame, span band, const presence& present) const
{
    const float mean = simd::sum_over(band, d_residuals[frame].data()) / band.width();
    return d_grid.dof(1, band.width()) * present(mean - 1);
}

// The box is grown by turns in frequency and in time.
bool tracker::spawn(const box& seed)
{
    const int history =
        int(std::min<std::int64_t>(d_grid.horizon(), d_latest - d_earliest + 1));
    span band = seed.bins, ages{ 0, std::min(seed.frames, history) };
    cells& mean = d_mean;
    for (int round = 0;; ++round) {
        band = fit_within(band, ages, mean);
        if (round == 2)
            break;
        const presence present(band.of(mean).mean(), time_range);
        const auto nats = [&](int age) { return nats_in(d_latest - age, band, present); };
        const span before = ages;
        ages = best_run(ages, nats);
        ages = { ages.low - extent_of(ages.low,
                                      0,
                                      [&](int k) { return nats(ages.low - 1 - k); }),
                 ages.high + extent_of(history - ages.high, 0, [&](int k) {
                     return nats(ages.high + k);
                 }) };
        if (ages.low == before.low && ages.high == before.high)
            break;
    }
    const float level = band.of(mean).mean();
    if (d_grid.dof(ages.width(), band.width()) *
            evidence_of((1 + level) / seed.floor - 1) <
        certain)
        return false;

    track& added = d_tracks.emplace_back(d_grid, band, d_latest - ages.high + 1);
    added.serial = d_serial++;
    added.set_level(level);
    added.standing = added.first <= d_earliest + 1;
    added.widen_reach();
    claim(added, added.first, d_latest - ages.low);
    added.extend(added.first, d_latest - ages.low);
    added.absence = std::min(convincing, convincing * ages.low / added.blur());
    if (ages.low == 0) {
        added.expect(d_latest, added.level);
        const span reach = added.reach;
        auto frame = d_residuals[d_latest];
        cells scale = 1 + reach.of(d_spill);
        simd::add_leak(added.spilt, added.leak(), d_skirts.data(), d_spill.data());
        scale /= 1 + reach.of(d_spill);
        d_scan.correct(reach,
                       (reach.of(frame) == 1).select(0, reach.of(frame) * (scale - 1)));
        reach.of(frame) = (reach.of(frame) == 1).select(1, reach.of(frame) * scale);
        d_expected = d_expected.joined(reach);
    }
    return true;
}

void tracker::claim(track& owner, std::int64_t from, std::int64_t to)
{
    for (std::int64_t t = from; t <= to; ++t) {
        const auto frame = d_residuals[t];
        auto excess = d_excesses[t];
        if (std::exchange(plain(t), false))
            excess = frame - 1;
        owner.reach.of(d_seen) = (owner.reach.of(frame) != 1).cast<float>();
        const int low = owner.reach.low;
        simd::add_weighted(&excess[low],
                           &d_seen[low],
                           owner.reach.width(),
                           &owner.sums.excess[low],
                           &owner.sums.seen[low]);
        ++owner.sums.frames;
    }
    owner.reshape();
    for (std::int64_t t = from; t <= to; ++t)
        simd::fill(owner.band, 1, d_residuals[t].data());
    d_scan.clear(owner.band);
}

void tracker::look_back(track& weak)
{
    const std::int64_t earliest =
        std::max(d_earliest, d_latest - d_residuals.capacity() + 1);
    const presence present(weak.level, time_range);
    const int gained =
        extent_of(int(std::max<std::int64_t>(0, weak.first - earliest)), 0, [&](int k) {
            return nats_in(weak.first - 1 - k, weak.band, present);
        });
    if (gained == 0)
        return;
    claim(weak, weak.first - gained, weak.first - 1);
    weak.pulse_first -= weak.pulse_first == weak.first ? gained : 0;
    weak.first -= gained;
    weak.start.reset();
}

//! Who is on is taken as it stood before this frame. A narrow track outranks a wider.
void tracker::rank_tracks()
{
    d_by_width.clear();
    for (track& each : d_tracks)
        d_by_width.push_back(&each);
    std::sort(d_by_width.begin(), d_by_width.end(), wider);
    const auto owned = [](const track* each) {
        return owns_its_band(*each) ? each->band : span{};
    };
    const auto is_as_before = [&](const track* each, span before) {
        return owned(each).low == before.low && owned(each).high == before.high;
    };
    if (std::equal(d_by_width.begin(),
                   d_by_width.end(),
                   d_ranked.begin(),
                   d_ranked.end(),
                   is_as_before))
        return;
    d_ranked.clear();
    simd::fill({ 0, d_grid.bins }, 0, d_ranks.data());
    for (const track* each : d_by_width) {
        d_ranked.push_back(owned(each));
        simd::fill(d_ranked.back(), d_ranked.size(), d_ranks.data());
    }
}

void tracker::follow(const cells& whitened, float margin)
{
    rank_tracks();
    const int count = int(d_by_width.size());
    d_covers.clear();
    for (int k = 0; k < count; ++k) {
        track& each = *d_by_width[k];
        const bool owned = owns_its_band(each);
        const std::int64_t pause = d_latest - each.last - 1 - each.unseen;
        if (each.last < d_latest && (each.active() || pause <= each.patience))
            observe(each, k + 1, whitened, margin);
        each.expected_at_hand = false;
        if (owned && each.last == d_latest)
            d_covers.emplace_back(each.band, std::max(0.f, each.now));
    }
}

void tracker::observe(track& each, int rank, const cells& whitened, float margin)
{
    // Skirts that reach far, and are well known, need only a look now and then.
    const bool known = each.sums.frames >= 4 * review_frames && each.level > 4 &&
                       each.reach.width() - each.band.width() > d_grid.bins / 8;
    const int stride = !known                            ? 1
                       : each.sums.frames < 4 * compared ? skirt_stride
                                                         : 4 * skirt_stride;
    const span band = each.band, reach = each.active() && each.sums.frames % stride == 0
                                             ? each.reach
                                             : band;
    // What others spill and cover raises the noise that it is judged against.
    float cover = 0;
    for (const auto& [covered, excess] : d_covers)
        cover += excess * std::max(0, covered.shared(band)) / band.width();
    const float level = each.level * each.strength;
    const simd::view view{ whitened.data(),
                           d_skirts.data(),
                           d_spill.data(),
                           d_ranks.data(),
                           each.leak(),
                           float(rank),
                           std::max({ 2.f, level, each.expected_at_hand * each.now / 4 }),
                           cover };
    const simd::sighting seen = simd::sight(view);
    if (seen.bins < 0.3f * band.width() || cover > std::max(level, 0.25f)) {
        ++each.unseen;
        each.now = 0;
        // An onset that was hidden at once has become what hides it.
        each.absence = each.sums.frames <= instant ? convincing : each.absence;
    } else if (tally* const into = each.observe(d_latest,
                                                seen.bins,
                                                seen.excess / seen.bins,
                                                1 + 2 * cover + seen.spill / seen.bins,
                                                margin / 2)) {
        simd::tally(reach, view, stride, into->excess.data(), into->seen.data());
    }
    if (each.sums.frames >
        each.shaped_at +
            std::min(each.shaped_at / 2, 4 * review_frames + each.shaped_at / 8))
        each.reshape();
}

} // namespace gr::covsense::kernel
