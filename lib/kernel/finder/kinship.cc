// SPDX-License-Identifier: GPL-3.0-or-later
#include "kinship.h"

#include "../spectrum/spectrum.h"

namespace gr::covsense::kernel {

namespace {

using namespace constants;
//! The frames between two tracks, or minus those that they share.
std::int64_t frames_between(const track& a, const track& b)
{
    return std::max(a.first, b.first) - std::min(a.last, b.last) - 1;
}

//! Whether a valley is deep enough to lie between two transmissions, and not in one that
//! fades unevenly: 6 dB, and two fifths of the way to the floor in dB.
bool divides(float valley, float lower_peak)
{
    return 1 + valley < std::min((1 + lower_peak) / 4, std::pow(1 + lower_peak, 0.6f));
}

} // namespace

void kinship::forget(const track& gone)
{
    for (auto at = d_independent.begin(); at != d_independent.end();)
        at = at->first.first == gone.serial || at->first.second == gone.serial
                 ? d_independent.erase(at)
                 : std::next(at);
}

double kinship::pause_of(const track& each) const
{
    if (d_hold)
        return *d_hold * d_rate.value_or(assumed_sample_rate);
    const double longest = double(d_grid.horizon()) * d_grid.hop / 2;
    // What fills much of the band is mostly wider than the band shows.
    const double cycles = pause_cycles * d_grid.bins / each.main_width *
                          (1 - 0.7 * each.main_width / d_grid.bins);
    const double keyed =
        d_rate ? std::clamp(longest_keying * *d_rate, cycles / 8, cycles) : cycles;
    // All that went before counts only as far as it has often paused, or dense packets
    // would earn ever longer pauses and end as one event.
    const double lasting =
        std::max<double>(pause_share * each.longest_pulse,
                         std::min<double>(pause_share * each.length(), each.pauses)) *
        d_grid.hop;
    const double idle = each.early
                            ? std::min({ standing_pause * (each.longest_pulse - 0.5),
                                         double(longest_idling + each.pauses),
                                         d_grid.horizon() / 8. }) *
                                  d_grid.hop
                            : 0;
    return std::min(std::max({ keyed, lasting, idle }), longest);
}

//! They touch, with no valley between them.
bool kinship::adjoin(const track& a, const track& b) const
{
    const int gap = -a.band.shared(b.band);
    if (gap < 0)
        return true;
    if (gap > std::max(d_grid.line_width() / 2,
                       std::min(std::max(a.band.width(), b.band.width()) / 4,
                                2 * std::min(a.band.width(), b.band.width()))))
        return false;
    if (gap == 0)
        return true;
    const span between{ std::min(a.band.high, b.band.high),
                        std::max(a.band.low, b.band.low) };
    const float valley =
        std::max(between.of(a.profile).mean(), between.of(b.profile).mean());
    const float frames = std::min(a.sums.frames, b.sums.frames);
    const float lower =
        std::min(a.band.of(a.profile).maxCoeff(), b.band.of(b.profile).maxCoeff());
    return !divides(std::max(0.f, valley),
                    gap < 4 ? lower : std::min(a.level, b.level)) ||
           d_grid.dof(frames, gap) * std::log1p(std::min(a.level, b.level)) < convincing;
}

bool kinship::parted(const track& a, const track& b) const
{
    const span between{ std::min(a.band.high, b.band.high),
                        std::max(a.band.low, b.band.low) };
    const cells floor = d_receiver.floor();
    float most = 0;
    for (std::int64_t t = std::max<std::int64_t>(0, std::min(a.first, b.first));
         t <= std::max(a.last, b.last);
         ++t) {
        const auto frame = d_frames[t];
        // Other signals may lie between them.
        most = std::max(most,
                        quantile_of(cells(between.of(frame) / between.of(floor)), 0.5f) /
                            float(M_LN2));
    }
    return most * capture_ratio < std::min(a.level, b.level);
}

bool kinship::same_transmission(const track& a, const track& b)
{
    const track& earlier = a.first <= b.first ? a : b;
    const track& later = a.first <= b.first ? b : a;
    const track& wide = a.band.width() >= b.band.width() ? a : b;
    const track& narrow = a.band.width() >= b.band.width() ? b : a;
    const std::int64_t between = frames_between(a, b);
    // It may have been on while it was hidden, but the later one hides only what follows.
    const std::int64_t hidden =
        std::max<std::int64_t>(0, earlier.unseen - (d_latest - later.first + 1));
    const double pause = (between - (between > 0 ? hidden : 0)) * d_grid.hop;
    if (pause > pause_of(earlier) + (earlier.blur() + later.blur() - 1) * d_grid.hop ||
        a.was_gain || b.was_gain)
        return false;
    const int shared = a.band.shared(b.band);
    const float powers = ratio_of(a.power(), b.power());
    // What shows where the floor was not known is first to be told from the floor.
    if (later.unmeasured && !later.vetted &&
        later.power() * capture_ratio < earlier.strongest * earlier.band.width() &&
        between > -instant)
        return false;
    const bool at_once = between <= slack(a, b);
    const bool together =
        later.first - earlier.first <=
        slack(a, b) + std::min<double>(pause_of(narrow) / d_grid.hop / 8, review_frames);
    // An onset, or a pulse within one frame, has too little in it to show its band or
    // level.
    const bool brief = narrow.length() <= instant || wide.length() <= instant;

    const int shared_main = a.main.shared(b.main);
    if (2 * shared_main >= std::max(a.main.width(), b.main.width()) ||
        (2 * shared >= wide.band.width() && shared_main > 0)) {
        const float recent = ratio_of(earlier.power() * earlier.strength, later.power());
        return std::min(powers, recent) < (at_once && later.power() < earlier.power()
                                               ? time_range * ghost_ratio
                                               : capture_ratio) ||
               together;
    }
    const bool comparable =
        powers < capture_ratio || ratio_of(a.level, b.level) < capture_ratio;
    if (comparable && together && adjoin(a, b) &&
        narrow.length() <= wide.length() + slack(a, b))
        return true;
    if (between > -instant) {
        // A modulation may use only part of its band at a time.
        const bool keyed = wide.longest_pause > 0 || wide.early;
        if (comparable && 2 * narrow.main.shared(wide.band) >= narrow.main.width() &&
            wide.main.shared(narrow.band) > 0) {
            if (&earlier == &wide && keyed)
                return true;
            const bool lingers =
                &earlier == &narrow && narrow.active() && narrow.length() > instant;
            return !lingers && powers < (at_once ? capture_ratio : 4) &&
                   pause <= pause_of(wide) + slack(a, b) * d_grid.hop;
        }
        // A cheap transmitter's frequency moves as it warms, and from one pulse to the
        // next.
        if (shared > 0 && powers < 4 && !brief &&
            ratio_of(a.band.width(), b.band.width()) < 4 && !earlier.active() && !at_once)
            return true;
        // A sweep leaves one band as it enters the next.
        return std::abs(between + 1) < instant && powers < 4 && !brief &&
               !earlier.active() && earlier.length() < compared &&
               -shared_main <=
                   std::min(a.main_width, b.main_width) + 2 * d_grid.line_width();
    }
    if (comparable && adjoin(a, b)) {
        if (during(narrow, wide) && narrow.level < capture_ratio * wide.strongest &&
            (shared > 0 || narrow.level < 4 * wide.level))
            return true;
        // A faint signal is found piece by piece.
        if (shared >= -1 && wide.band.width() < 4 * narrow.band.width() &&
            ratio_of(a.level, b.level) < 4)
            return true;
    }
    // Amplitude modulation puts its sidebands on both sides of a carrier.
    const auto carries = [&](const track& middle, const track& side) {
        if (powers >= 2 * ghost_ratio || middle.power() <= side.power() / 4 ||
            !during(side, middle) || side.sums.frames <= instant ||
            -shared > side.band.width() + 2)
            return false;
        const std::optional<float> carrier = middle.carrier();
        // Speech may begin long after its carrier. Its two sidebands move as one.
        const auto mirrored = [&] {
            const int centre = int(std::lround(*carrier)),
                      inner = d_grid.line_width() / 2;
            return correlation({ side.band.low, centre - inner },
                               { centre + inner + 1, side.band.high },
                               side.first + 1,
                               side.last - 1) > 0.7f;
        };
        const bool around =
            carrier &&
            std::abs(side.main.centre() - *carrier) < 1 + side.main.width() / 16 &&
            (together || (middle.early && (side.early || side.unmeasured)) || mirrored());
        return carrier && side.main_width > d_grid.line_width() / 2.f &&
               (around || has_twin(side, middle, *carrier));
    };
    if (carries(narrow, wide) || (shared <= 0 && carries(wide, narrow)))
        return true;
    return shared <= 0 && powers < 10 &&
           ((together && are_sidebands(a, b)) || take_turns(a, b));
}

bool kinship::was_emptier(const track& each, std::int64_t since) const
{
    const cells floor = d_receiver.floor();
    const std::vector<span> parts = parts_of(each.band);
    return std::any_of(parts.begin(), parts.end(), [&](span part) {
        const cells before = powers_in(part, {}, since, each.first - 1).first;
        const float level = std::min(each.level, part.of(each.profile).mean());
        return before.size() > 0 &&
               gain_flutter * before.minCoeff() <
                   (1 + level) * part.of(floor).sum() *
                       gamma_quantile(d_grid.dof(1, part.width()), -5) / 2;
    });
}

int kinship::frames_absent(const track& part) const
{
    const cells floor = d_receiver.floor();
    const presence present(part.level, time_range);
    const int held =
        int(part.last - std::max(part.first, d_latest - d_frames.capacity() + 1));
    return extent_of(held, 0, [&](int age) {
        const auto frame = d_frames[part.last - age];
        return d_frames.quality(part.last - age) == frame_quality::bad
                   ? 0
                   : -d_grid.dof(1, part.band.width()) *
                         present((part.band.of(frame) / part.band.of(floor)).mean() - 1);
    });
}

cells kinship::excess_in(span bins, std::int64_t since) const
{
    cells power = cells::Zero(bins.width());
    int count = 0;
    for (std::int64_t t = std::max({ std::int64_t(0), since, d_latest - 2 * compared });
         t <= d_latest;
         ++t)
        if (d_frames.quality(t) != frame_quality::bad) {
            const auto frame = d_frames[t];
            power += bins.of(frame);
            ++count;
        }
    const cells floor = d_receiver.floor();
    return power / (count * bins.of(floor)) - 1;
}

bool kinship::rises_again(const track& weak, const track& strong) const
{
    const span both = weak.band.joined(strong.band);
    const int smoothing = int(16 / d_grid.dof(weak.sums.frames, 1)) | 1;
    const cells level =
        smoothed(excess_in(both, weak.first), std::min(smoothing, (both.width() - 1) | 1))
            .max(0);
    for (const int side : { -1, 1 }) {
        float valley = HUGE_VALF;
        for (int f = side < 0 ? strong.band.low : strong.band.high - 1; both.holds(f);
             f += side) {
            valley = std::min(valley, level[f - both.low]);
            if (weak.band.holds(f) && divides(valley, level[f - both.low]))
                return true;
        }
    }
    return false;
}

std::optional<int> kinship::divide(const track& whole) const
{
    const span band = whole.band;
    if (band.width() < 2 * d_grid.line_width() - 3)
        return {};
    // Enough bins that chance makes no valley.
    const int smoothing =
        std::max(band.width() / 128, int(16 / d_grid.dof(whole.sums.frames, 1))) | 1;
    const cells power = excess_in(band, whole.first);
    const cells level = smoothed(power, std::min(smoothing, (band.width() - 1) | 1));
    cells left = level, right = level;
    for (int k = 1; k < level.size(); ++k) {
        left[k] = std::max(left[k], left[k - 1]);
        right[level.size() - 1 - k] =
            std::max(right[level.size() - 1 - k], right[level.size() - k]);
    }
    const cells lower = left.min(right);
    int k = 0;
    ((1 + level.max(0)) / (1 + lower)).minCoeff(&k);
    if (!divides(std::max(0.f, level[k]), lower[k]))
        return {};
    const span low{ band.low, band.low + k }, high{ band.low + k + 1, band.high };
    // Between a carrier and its sidebands there are valleys on both sides.
    int peak = 0;
    const float top = power.maxCoeff(&peak);
    const int inner = d_grid.line_width() / 2,
              side = std::min<int>(peak, power.size() - 1 - peak) - inner;
    if (side > 1) {
        const float below = power.segment(peak - inner - side, side).sum(),
                    above = power.segment(peak + inner + 1, side).sum();
        const float carrier = power.segment(peak - inner, 2 * inner + 1).sum();
        if (carrier < 2 * top * d_grid.blur * 0.6f && ratio_of(below, above) < 1.5f &&
            std::min(below, above) > 0 && below + carrier + above > 0.9f * power.sum())
            return {};
    }
    if (take_turns(low, high, whole.first + 1, whole.last))
        return {};
    return band.low + k;
}

} // namespace gr::covsense::kernel
