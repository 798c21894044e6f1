// SPDX-License-Identifier: GPL-3.0-or-later
#include "track.h"

#include "../simd/cells.h"
#include "../spectrum/spectrum.h"

#include <utility>

namespace gr::covsense::kernel {

using namespace constants;

//! How many of the largest \p values, of which none is negative, hold this share of all.
static float bins_holding(const cells& values, float share)
{
    // The least of those lies between these two, which close in to within 3 %.
    const float sum = share * values.sum();
    float low = (1 - share) * values.mean(), high = values.maxCoeff();
    if (!(low > 0))
        return 1;
    simd::portion above{};
    for (int round = 0; round < 8; ++round) {
        const float middle = std::sqrt(low) * std::sqrt(high);
        const simd::portion found =
            simd::portion_above(values.data(), values.size(), middle);
        above = found.sum < sum ? found : above;
        (found.sum < sum ? high : low) = middle;
    }
    return above.count + (sum - above.sum) / ((low + high) / 2);
}

//! The places in \p power between which this share of it lies.
static std::pair<float, float> middle_of(const cells& power, float share)
{
    const float tail = power.sum() * (1 - share) / 2;
    const auto inset = [&](const auto& values) {
        float sum = 0;
        for (int k = 0; k < values.size(); sum += values[k++])
            if (sum + values[k] > tail && values[k] > 0)
                return k + std::max(0.f, tail - sum) / values[k];
        return 0.f;
    };
    return { inset(power) - 0.5f, power.size() - 0.5f - inset(power.reverse()) };
}

track::track(const frame_grid& grid, span band, std::int64_t first)
    : grid(grid),
      band(band),
      main(band),
      footprint(band),
      reach(band),
      spilt(band),
      first(first),
      last(first - 1),
      sums(grid.bins),
      pending(grid.bins),
      profile(cells::Zero(grid.bins)),
      skirt(profile),
      pulse_first(first)
{
}

void track::extend(std::int64_t from, std::int64_t to)
{
    if (const std::int64_t pause = from - last - 1 - unseen; pause > 0) {
        longest_pause = std::max(longest_pause, pause);
        pulse_first = from;
        ++pauses;
    }
    last = to;
    unseen = 0;
    longest_pulse = std::max(longest_pulse, last - pulse_first + 1);
}

// A CUSUM test. Frames wait until their evidence has made up for those before.
tally*
track::observe(std::int64_t frame, float bins, float mean, float noise, float margin)
{
    now = mean;
    const bool doubted = absence >= probable;
    const float usual = level * strength / noise, seen = (mean - margin) / noise;
    if (absence > 0 || !presence::is_plain(seen, usual, time_range))
        absence -= grid.dof(1, bins) / grid.smear * presence(usual, time_range)(seen);
    const bool on = absence <= 0;
    tally* const into = on ? &sums : active() ? &pending : nullptr;
    if (into)
        ++into->frames;
    dips += doubted && absence < probable;
    absence = std::clamp(absence, 0.f, convincing);
    if (on) {
        extend(frame - pending.frames, frame);
        // A weak signal's level takes long to measure.
        const float agility = 1 / std::max<float>(review_frames, 4 * blur());
        strength = std::max(0.01f, strength + agility * (mean / level - strength));
        strongest = std::max(strongest, level * strength);
    }
    if (pending.frames > 0 && on) {
        simd::move_over(reach, pending.excess.data(), sums.excess.data());
        simd::move_over(reach, pending.seen.data(), sums.seen.data());
        sums.frames += std::exchange(pending.frames, 0);
    } else if (pending.frames > 0 && !active()) {
        reach.of(pending.excess) = reach.of(pending.seen) = 0;
        pending.frames = 0;
    }
    return into;
}

void track::expect(std::int64_t frame, float mean)
{
    const bool onset = frame - first < instant;
    drowned = !onset && mean > std::max(1.f, capture_ratio * strongest);
    // Whatever else is in its band now, its own skirts cannot have grown by more.
    now = drowned ? strongest : std::max(mean, 0.f);
    skirt_scale = onset ? now / level : std::max(strength, now / level);
    const float most = 1 + std::max(now, before),
                least = standing && onset ? most : 1 + std::min(now, before);
    const bool edge = (onset && !standing) ||
                      (most > 2 * least &&
                       most > 2 * least * gamma_quantile(grid.dof(1, band.width()), 3));
    // An edge in mid frame spreads this share of a bin's power, over the distance
    // squared.
    click = edge ? skirt_margin * most * (frame == first ? 0.3f : 0.067f) : 0;
    spilt = edge || !haunts.empty() ? reach : footprint;
    before = now;
    expected_at_hand = true;
}

simd::leak track::leak() const
{
    return expected_at_hand
               ? simd::leak{ skirt.data(), band, skirt_scale, skirt_margin, click }
               : simd::leak{ skirt.data(), band };
}

// Keying's skirts fall with the square of the distance.
void track::widen_reach()
{
    const int distance = 8 + band.width() + int(std::sqrt(std::min(power(), 1e9f)));
    reach = reach.joined(band.widened(distance)).within(grid.usable());
}

void track::forget_skirts()
{
    for (const span side : { span{ 0, band.low }, span{ band.high, grid.bins } })
        side.of(sums.excess) = side.of(pending.excess) = cells::Zero(side.width());
    reshape();
}

void track::set_level(float excess)
{
    level = excess;
    const float on = 1 + level;
    d_blur = convincing /
             std::max(1e-3f, grid.dof(1, band.width()) * (std::log(on) - level / on));
}

void track::reshape()
{
    const float recent = power() * strength, peak = strongest * band.width();
    const auto seen = sums.seen > 0.25f * sums.frames;
    // The ramp is 0 or 1 for whole numbers of frames, and needs no branch.
    reach.of(profile) =
        reach.of(sums.excess / sums.seen.max(1) *
                 (1e6f * (sums.seen - 0.25f * sums.frames)).max(0).min(1));
    span limits = reach;
    for (const int bin : fence)
        limits = limits.within(bin < band.centre() ? span{ bin + 1, grid.bins }
                                                   : span{ 0, bin });
    band = fit_band(profile, seen, band, limits, sums.frames, grid);
    set_level(std::max(
        1e-3f, band.of(profile).sum() / std::max<float>(1, band.of(seen).count())));
    band.of(profile) = band.of(seen).select(band.of(profile), level / 2);
    // The first frames hold only part of its onset.
    strength = sums.frames > review_frames && band.width() > 0
                   ? std::clamp(recent / power(), strength / 2, strength * 2)
                   : 1;
    strongest =
        sums.frames > review_frames ? std::max(peak / band.width(), level) : level;

    // Skirts fall away from the band, so a neighbour, which rises again, is no part of
    // them.
    simd::fill(reach, 0, skirt.data());
    for (const span bins : haunts)
        bins.of(skirt) = bins.of(profile).max(0);
    band.of(skirt) = 0;
    footprint = band;
    for (const int side : { -1, 1 }) {
        float ceiling = level / 4;
        int distance = 0;
        for (int edge = side < 0 ? band.low : band.high;
             side < 0 ? edge > reach.low : edge < reach.high;) {
            const int width =
                1 + distance / 4 + std::min(band.width(), int(16 / sums.frames)) / 2;
            const span part =
                (side < 0 ? span{ edge - width, edge } : span{ edge, edge + width })
                    .within(reach);
            if (const int count = part.of(seen).count()) {
                ceiling = std::min(ceiling, part.of(profile).sum() / count);
                if (ceiling * ceiling * grid.dof(sums.frames, count) < 2)
                    break;
                if (ceiling < 0)
                    break;
            } else if (standing) {
                // What covers these did not come with an onset, so is no splatter of one.
                ceiling *= std::pow((1.f + distance) / (1 + distance + width), 2.f);
            }
            part.of(skirt) = part.of(skirt).max(ceiling);
            footprint = footprint.joined(part);
            edge += side * width;
            distance += width;
        }
    }
    widen_reach();
    const cells own = spectrum(nullptr);
    const auto [low, high] = middle_of(own, 0.8f);
    // Lobes that lie apart count without the gaps between them.
    const int smoothing = std::min(footprint.width() / 64, 16 / sums.frames * 4) | 1;
    const float width =
        bins_holding((smoothing > 1 ? smoothed(own, smoothing) : own).max(0), 0.8f);
    main_width =
        std::sqrt(std::max(0.5f, width * width - std::pow(0.9f * grid.blur, 2.f)));
    const int from = int(std::lround(footprint.low + low));
    main = { from, std::max(from, int(std::lround(footprint.low + high))) + 1 };
    shaped_at = sums.frames;
}

cells track::spectrum(const cells* unit) const
{
    cells power(footprint.width());
    const float usual =
        unit ? quantile_of(cells(band.within({ 0, grid.bins }).of(*unit)), 0.5f) : 1;
    // A band that wraps round reaches past the last bin.
    for (const int turn : { 0, grid.bins }) {
        const auto bins_of = [&](span some) {
            return span{ some.low - turn, some.high - turn }.within({ 0, grid.bins });
        };
        const span all = bins_of(footprint), inside = bins_of(band).within(all);
        if (all.width() <= 0)
            continue;
        auto own = power.segment(all.low + turn - footprint.low, all.width());
        own = all.of(skirt).min(all.of(profile));
        span{ inside.low - all.low, inside.high - all.low }.of(own) = inside.of(profile);
        // Where the unit is large to allow for a spur, a small excess is that spur's.
        if (unit)
            own *= (own > 1).select(all.of(*unit), all.of(*unit).min(2 * usual));
    }
    return power;
}

std::optional<float> track::carrier() const
{
    int peak = 0;
    band.of(profile).maxCoeff(&peak);
    const span bins =
        span{ band.low + peak, band.low + peak + 1 }.widened(1).within(band);
    const float sum = bins.of(profile).sum();
    if (3 * sum < power() ||
        (band.width() > grid.line_width() &&
         bins.widened(2).within(band).of(profile).sum() > 1.5f * sum))
        return {};
    return (bins.of(profile) * cells::LinSpaced(bins.width(), bins.low, bins.high - 1))
               .sum() /
           sum;
}

std::pair<float, float> track::occupied(float share, const cells* unit) const
{
    const auto [low, high] = middle_of(spectrum(unit), share);
    return { footprint.low + low, footprint.low + high };
}

void track::begin_at(std::int64_t sample)
{
    const std::int64_t frame =
        std::clamp((sample - grid.origin) / grid.hop - 1, first, last);
    const float kept = float(last - frame + 1) / length();
    sums.excess *= kept;
    sums.seen *= kept;
    sums.frames = std::max(1, int(std::lround(sums.frames * kept)));
    start = sample;
    first = frame;
    pulse_first = std::max(pulse_first, frame);
}

void track::merge(const track& other)
{
    const track& earlier = other.first < first ? other : *this;
    const track& later = other.first < first ? *this : other;
    // It has not been seen to pause while something else hid it.
    const std::int64_t gap = later.first - earlier.last - 1,
                       hidden =
                           std::max<std::int64_t>(0, earlier.unseen - later.length()),
                       pause = gap > 0 ? std::max<std::int64_t>(0, gap - hidden) : gap;
    const int frames = int(std::min<std::int64_t>(
        sums.frames + other.sums.frames,
        std::max<std::int64_t>(std::max(last, other.last) - earlier.first + 1,
                               sums.frames)));
    // Where one covered the other, only it has tallied. Elsewhere both may have.
    const cells covered =
        (sums.frames - sums.seen).min(other.sums.frames - other.sums.seen).max(0);
    const cells seen = sums.seen + other.sums.seen;
    const span both = band.joined(other.band);
    sums.excess = (sums.excess + other.sums.excess) * (frames / seen.max(frames));
    sums.seen = seen.min(frames);
    both.of(sums.seen) =
        both.of(sums.seen).max((both.of(seen) > 0).select(frames - both.of(covered), 0));
    sums.frames = frames;
    pending = tally(grid.bins);

    const track& latest = other.last > last ? other : *this;
    pulse_first = pause > 0 || later.longest_pause > 0 || earlier.last > later.last
                      ? latest.pulse_first
                      : earlier.pulse_first;
    longest_pause = std::max({ longest_pause, other.longest_pause, pause });
    longest_pulse =
        std::max({ longest_pulse, other.longest_pulse, latest.last - pulse_first + 1 });
    pauses += other.pauses + (pause > 0);
    start = earlier.start;
    cut_to = earlier.cut_to;
    standing = earlier.standing;
    early = earlier.early;
    unmeasured &= other.unmeasured;
    noise_power = latest.noise_power;
    unseen = latest.unseen;
    const float recent = active() && other.active()
                             ? power() * strength + other.power() * other.strength
                             : latest.power() * latest.strength;
    const float peak =
        std::max(strongest * band.width(), other.strongest * other.band.width());
    before =
        std::max(before * band.width(), other.before * other.band.width()) / both.width();
    last = latest.last;
    first = earlier.first;
    absence = std::min(absence, other.absence);
    clipped |= other.clipped;
    modulated |= other.modulated;
    for (const span bins : other.haunts)
        haunt(bins);
    ids.insert(ids.end(), other.ids.begin(), other.ids.end());
    std::sort(ids.begin(), ids.end());
    band = both;
    fence.insert(fence.end(), other.fence.begin(), other.fence.end());
    fence.erase(std::remove_if(
                    fence.begin(), fence.end(), [&](int bin) { return both.holds(bin); }),
                fence.end());
    on_at_end |= other.on_at_end;
    reach = reach.joined(other.reach);
    reshape();
    strength = std::clamp(recent / power(), 0.05f, 2.f);
    strongest = std::max(level, peak / band.width());
}

void track::haunt(span bins)
{
    if (bins.width() > 0)
        haunts.push_back(bins);
    haunts = united(std::move(haunts));
}

void track::adopt(const track& ghost)
{
    ids.insert(ids.end(), ghost.ids.begin(), ghost.ids.end());
    // A click that has passed tells nothing of what to expect.
    if (!ghost.active() || ghost.sums.frames < review_frames)
        return;
    const span bins = ghost.footprint;
    for (const span side :
         { bins.within({ 0, band.low }), bins.within({ band.high, grid.bins }) }) {
        side.of(sums.excess) = (side.of(skirt) + side.of(ghost.profile)) * sums.frames;
        side.of(sums.seen) = sums.frames;
        haunt(side);
    }
    reach = reach.joined(bins);
    reshape();
}

} // namespace gr::covsense::kernel
