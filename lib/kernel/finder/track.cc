// SPDX-License-Identifier: GPL-3.0-or-later
#include "track.h"

#include "../simd/cells.h"
#include "../spectrum/spectrum.h"

namespace gr::covsense::kernel {

using namespace constants;

//! How many of the largest \p values add up to \p sum. It reorders them.
static float bins_holding(cells& values, float sum)
{
    span rest{ 0, int(values.size()) };
    while (rest.width() > 1) {
        const span upper{ rest.low, (rest.low + rest.high) / 2 };
        std::nth_element(values.data() + rest.low,
                         values.data() + upper.high,
                         values.data() + rest.high,
                         std::greater());
        const float held = upper.of(values).sum();
        rest = held < sum ? span{ upper.high, rest.high } : upper;
        sum -= held < sum ? held : 0;
    }
    return rest.low + std::min(1.f, sum / std::max(1e-20f, values[rest.low]));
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
      spill(profile),
      haunted(decltype(haunted)::Zero(grid.bins)),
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
void track::observe(std::int64_t frame,
                    span tallied,
                    const cells& excess,
                    const cells& seen,
                    float noise,
                    float margin)
{
    const float bins = band.of(seen).sum(),
                mean = (band.of(excess) * band.of(seen)).sum() / bins;
    now = mean;
    const bool doubted = absence >= probable;
    absence -= grid.dof(1, bins) / grid.smear *
               presence(level * strength / noise, time_range)((mean - margin) / noise);
    const bool on = absence <= 0;
    if (absence < convincing) {
        tally& into = on ? sums : pending;
        const int low = tallied.low;
        simd::tally(&excess[low],
                    &seen[low],
                    tallied.width(),
                    &into.excess[low],
                    &into.seen[low]);
        ++into.frames;
    }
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
        reach.of(sums.excess) += reach.of(pending.excess);
        reach.of(sums.seen) += reach.of(pending.seen);
        sums.frames += pending.frames;
    }
    if (pending.frames > 0 && (on || !active())) {
        reach.of(pending.excess) = reach.of(pending.seen) = 0;
        pending.frames = 0;
    }
}

void track::expect(std::int64_t frame, float mean)
{
    const bool onset = frame - first < instant;
    drowned = !onset && mean > std::max(1.f, capture_ratio * strongest);
    // Whatever else is in its band now, its own skirts cannot have grown by more.
    now = drowned ? strongest : std::max(mean, 0.f);
    skirt_scale = onset ? now / level : std::max(strength, now / level);
    const span leaking = has_ghosts ? reach : footprint, written = spilt.joined(leaking);
    written.of(spill) = written.of(skirt) * (skirt_margin * skirt_scale);
    spilt = leaking;
    const float most = 1 + std::max(now, before),
                least = standing && onset ? most : 1 + std::min(now, before);
    if ((onset && !standing) ||
        most > 2 * least * gamma_quantile(grid.dof(1, band.width()), 3)) {
        // An edge in mid frame spreads this share of a bin's power, over the distance
        // squared.
        const float click = skirt_margin * most * (frame == first ? 0.3f : 0.067f);
        const auto bin = cells::LinSpaced(reach.width(), reach.low, reach.high - 1);
        const auto distance =
            ((bin - band.centre()).abs() - band.width() / 2.f + 1).max(1);
        reach.of(spill) += click * band.width() / (distance * (distance + band.width()));
        band.of(spill) = 0;
        spilt = reach;
    }
    before = now;
    expected_at_hand = true;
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
    skirt = 0;
    if (has_ghosts)
        skirt = haunted.select(profile.max(0), 0);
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
            }
            part.of(skirt) = part.of(skirt).max(ceiling);
            footprint = footprint.joined(part);
            edge += side * width;
            distance += width;
        }
    }
    widen_reach();
    const auto [low, high] = occupied(0.8f);
    // Lobes that lie apart count without the gaps between them.
    cells lobes = smoothed(spectrum(nullptr),
                           std::min(footprint.width() / 64, 16 / sums.frames * 4) | 1)
                      .max(0);
    const float width = bins_holding(lobes, 0.8f * lobes.sum());
    main_width =
        std::sqrt(std::max(0.5f, width * width - std::pow(0.9f * grid.blur, 2.f)));
    main = { int(std::lround(low)),
             std::max(int(std::lround(low)), int(std::lround(high))) + 1 };
    shaped_at = sums.frames;
}

cells track::spectrum(const cells* unit) const
{
    // A band that wraps round reaches past the last bin.
    cells power(footprint.width());
    const float usual =
        unit ? quantile_of(cells(band.within({ 0, grid.bins }).of(*unit)), 0.5f) : 1;
    for (int k = 0; k < power.size(); ++k) {
        const int f = footprint.low + k, bin = f % grid.bins;
        const float own =
            band.holds(f) ? profile[bin] : std::min(skirt[bin], profile[bin]);
        // Where the unit is large to allow for a spur, a small excess is that spur's.
        power[k] = own * (!unit     ? 1
                          : own > 1 ? (*unit)[bin]
                                    : std::min((*unit)[bin], 2 * usual));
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
    const cells power = spectrum(unit);
    const float tail = power.sum() * (1 - share) / 2;
    const auto inset = [&](const auto& values) {
        float sum = 0;
        for (int k = 0; k < values.size(); sum += values[k++])
            if (sum + values[k] > tail && values[k] > 0)
                return k + std::max(0.f, tail - sum) / values[k];
        return 0.f;
    };
    return { footprint.low - 0.5f + inset(power),
             footprint.high - 0.5f - inset(power.reverse()) };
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
    const std::int64_t pause = later.first - earlier.last - 1;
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
    haunted = haunted || other.haunted;
    has_ghosts |= other.has_ghosts;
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

void track::adopt(const track& ghost)
{
    ids.insert(ids.end(), ghost.ids.begin(), ghost.ids.end());
    // A click that has passed tells nothing of what to expect.
    if (!ghost.active() || ghost.sums.frames < review_frames)
        return;
    const span bins = ghost.footprint;
    const auto outside =
        cells::LinSpaced(grid.bins, 0, grid.bins - 1)
            .unaryExpr([&](float f) { return bins.holds(f) && !band.holds(f); })
            .eval();
    sums.excess = outside.select((skirt + ghost.profile) * sums.frames, sums.excess);
    sums.seen = outside.select(sums.frames, sums.seen);
    haunted = haunted || outside;
    has_ghosts = true;
    reach = reach.joined(bins);
    reshape();
}

} // namespace gr::covsense::kernel
