// SPDX-License-Identifier: GPL-3.0-or-later
// What a strong signal makes elsewhere in the band.
#include "kinship.h"

namespace gr::covsense::kernel {

using namespace constants;

namespace {

//! It began with the other, or is too faint for its beginning to be known.
bool accompanies(const track& child, const track& parent)
{
    return child.first - parent.pulse_first <= review_frames + 4 * child.blur() ||
           child.level < 1.5f || (child.standing && parent.standing);
}

//! Whether it lies where a receiver's distortion puts this harmonic of the other.
bool lies_at(int harmonic, const track& child, const track& parent)
{
    const frame_grid& grid = child.grid;
    const float centre = grid.dc() + harmonic * (parent.band.centre() - grid.dc());
    const float off =
        std::abs(std::remainder(child.band.centre() - centre, float(grid.bins)));
    return off + child.band.width() / 2.f <=
           0.75f * std::abs(harmonic) * parent.band.width() + 2;
}

//! Clipping I and Q makes these, of which the strongest is 9.5 dB down.
bool at_clipping_harmonic(const track& child, const track& parent)
{
    return lies_at(-3, child, parent) || lies_at(5, child, parent);
}

} // namespace

//! What has a constant envelope leaves its band by as much as it swings out of it.
bool kinship::takes_from(const track& child, const track& parent) const
{
    const auto [usual, own] =
        powers_in(parent.band, child.band, child.first - 2 * review_frames, child.last);
    const int count = int(child.length()), before = int(usual.size()) - count;
    const auto rise = [&](const cells& power) {
        return power.tail(count).mean() - power.head(before).mean();
    };
    return before > 0 && -3 * rise(usual) > rise(own);
}

//! What a band's power rises from within \p doubt frames of this one, or falls to.
std::optional<float>
kinship::foot_of_step(span band, std::int64_t frame, int doubt, bool up) const
{
    constexpr int side = 4; // frames that are compared, before and after
    const int reach = side + 1 + doubt;
    const cells power = powers_in(band, {}, frame - reach, frame + reach).first;
    for (int k = 0; power.size() == 2 * reach + 1 && k <= 2 * doubt; ++k) {
        const auto before = power.segment(k, side),
                   after = power.segment(k + side + instant, side);
        const float foot = (up ? before : after).maxCoeff();
        if ((up ? after : before).minCoeff() > gain_flutter * foot)
            return foot;
    }
    return {};
}

//! One of the senders that share the other's band is on just while it is.
bool kinship::switches_with(const track& child, const track& parent) const
{
    const span band = parent.band;
    const int gap = -band.shared(child.band);
    if (child.active() || child.length() <= review_frames || !has_news(child) ||
        gap < 0 || gap > 2 * band.width() || parent.first > child.last ||
        parent.last < child.first)
        return false;
    const int doubt = 1 + int(std::min<float>(instant, child.blur()));
    for (const span part : parts_of(band)) {
        const auto before = foot_of_step(part, child.first, doubt, true),
                   after = before ? foot_of_step(part, child.last, doubt, false) : before;
        if (after && quantile_of(powers_in(part, {}, child.first, child.last).first,
                                 0.15f) > gain_flutter * std::min(*before, *after))
            return true;
    }
    return false;
}

//! Whether the other's keying accounts for its power, by a line through their powers,
//! frame by frame.
kinship::dependence kinship::dependence_of(const track& child, const track& parent) const
{
    const auto [x, y] =
        powers_in(parent.band, child.band, child.first, child.last, 2 * compared);
    if (x.size() < 2 * review_frames)
        return dependence::unknown;
    const cells dx = x / x.mean() - 1, dy = y / y.mean() - 1;
    // Less than this may be the gain, which moves both.
    if (dx.square().mean() < std::pow(gain_flutter - 1, 2.f))
        return dependence::unknown;
    const float slope = (dx * dy).sum() / dx.square().sum();
    const float variance =
        (dy - slope * dx).square().mean() / dx.square().sum() * d_grid.smear;
    const float own = 1 - child.band.of(d_receiver.unit()).sum() * d_receiver.power() *
                              d_grid.bins / y.mean();
    const float error = std::sqrt(convincing * variance);
    if (slope > std::max(error, 0.6f * own) && slope < 2 * own)
        return dependence::follows;
    // A few steps with no silence may be other senders, beside one that has side lobes.
    const int steps = int(dx.size()) - 1;
    const bool keyed =
        1 + dx.minCoeff() < silent_share ||
        (dx.tail(steps) - dx.head(steps)).square().mean() > dx.square().mean() / 2;
    return keyed && std::abs(slope) + error < 0.6f * own ? dependence::independent
                                                         : dependence::unknown;
}

//! Short and near: a click at an edge, or an excursion of a modulation.
bool kinship::is_splatter(const track& child, const track& parent) const
{
    if (child.active())
        return false;
    if (child.longest_pulse > instant + 1 + 2 * child.unseen)
        return false;
    // What leaves one end of the band comes in at the other.
    const int turn =
        d_grid.real
            ? 0
            : d_grid.bins * int(std::lround((parent.band.centre() - child.band.centre()) /
                                            d_grid.bins));
    const span bins{ child.band.low + turn, child.band.high + turn };
    const cells distance =
        (cells::LinSpaced(bins.width(), bins.low, bins.high - 1) - parent.band.centre())
            .abs();
    const cells power = child.band.of(child.profile).max(0);
    const float strength = std::max(1.f, parent.strength),
                weaker = parent.power() * strength / child.power();
    const bool near = distance.maxCoeff() < 2 * parent.band.width() + d_grid.line_width();
    if (near && (weaker > 2 || takes_from(child, parent)) &&
        parent.length() > 2 * child.longest_pulse &&
        -bins.shared(parent.band) <= parent.band.width() / 2 + 2)
        return true;
    if (child.level > parent.level * strength / 4)
        return false;
    const bool at_edge = parent.longest_pause > 0 ||
                         std::abs(child.first - parent.first) <= instant ||
                         std::abs(child.last - parent.last) <= instant;
    const bool touches = -bins.shared(parent.footprint) <= bins.width();
    const bool falls = (distance * power).sum() < 0.85f * distance.mean() * power.sum();
    // Keying spreads a signal's power by the square of the distance, or faster.
    const float spread =
        parent.power() * parent.main_width / (distance.square().mean() + 1);
    return (at_edge && touches && weaker > 0.5f && parent.length() > instant) ||
           (weaker > capture_ratio / 2 &&
            ((touches && (falls || near)) || (at_edge && child.level < spread / 4)));
}

//! Its spectrum falls away from the parent, or has a twin on the parent's other side.
bool kinship::in_skirts(const track& child, const track& parent) const
{
    const float centre = parent.band.centre();
    const span bins = child.band;
    const int gap = -bins.shared(parent.footprint);
    const float skirt = bins.of(parent.skirt).mean();
    // What comes and goes within the skirts, and is hardly stronger, is their peaks.
    if (child.lost() && child.level < (child.longest_pulse <= review_frames ? 4 : 1) *
                                          skirt_margin * skirt)
        return true;
    if (!child.lost() && child.sums.frames < review_frames)
        return false;
    // Over a long time, something else would pass for its twin sooner or later.
    const bool lobe =
        (child.length() <= 5 * review_frames + 4 * child.blur() ||
         (child.standing && child.length() <= d_grid.horizon() && has_news(child))) &&
        (accompanies(child, parent) || !child.active()) &&
        std::abs(std::remainder(bins.centre() - centre, float(d_grid.bins))) <
            3 * parent.band.width() + bins.width() / 2 &&
        has_twin(child, parent, parent.carrier().value_or(parent.main.centre()));
    const bool alongside =
        bins.shared(parent.band) >= -1 &&
        bins.width() < 4 * parent.band.width() + 2 * d_grid.line_width();
    // Neighbours that were on from the start are found as one, even across a stronger.
    return lobe || (((alongside && adjoin(child, parent)) ||
                     (gap <= 0 && child.level < 2 * skirt)) &&
                    !(child.standing && child.active() && rises_again(child, parent)));
}

bool kinship::may_be_ghost(const track& child, const track& parent) const
{
    if (child.power() * capture_ratio > parent.power() * std::max(1.f, parent.strength) ||
        !during(child, parent))
        return false;
    return child.length() <= review_frames ||
           std::abs(child.first - parent.pulse_first) <= slack(child, parent) + instant;
}

//! Whether this review has much more to go by than the last: it has doubled, or just
//! ended.
bool kinship::has_news(const track& each) const
{
    const std::int64_t reviews = (d_latest - each.first) / review_frames;
    return each.active() ? (reviews & (reviews - 1)) == 0 ||
                               reviews % (compared / review_frames) == 0 || reviews < 4
                         : d_latest - each.last <= 2 * review_frames + each.blur();
}

// What stays as it is while the other is keyed is its own, whatever else speaks against
// it.
bool kinship::is_ghost(const track& child, const track& parent) const
{
    // An AGC's floor and a DC offset move more slowly than the keying.
    const bool apart = child.band.shared(parent.band) <= 0 && !parent.clipped &&
                       !child.unmeasured && !child.standing &&
                       !d_grid.near_dc(child.main.centre()) &&
                       8 * child.band.width() < d_grid.bins;
    return looks_like_ghost(child, parent) &&
           !(apart && dependence_of(child, parent) == dependence::independent);
}

bool kinship::looks_like_ghost(const track& child, const track& parent) const
{
    const float weaker = parent.power() * std::max(1.f, parent.strength) / child.power();
    const float near = slack(child, parent) + 1;
    const bool stops = !child.active() && std::abs(child.last - parent.last) <= near,
               both_stop = stops && !parent.active();
    // What came by itself, and has long passed for a signal, is one through any splatter.
    const bool by_itself = child.level >= 1.5f && child.first - parent.first >
                                                      4 * (review_frames + child.blur());
    // But a sliver at a band's edge is where that signal has drifted to.
    const bool sliver = child.band.width() <= d_grid.line_width() &&
                        child.band.widened(d_grid.line_width()).shared(parent.band) > 0;
    const bool proven = by_itself ? child.sums.frames > compared
                                  : child.standing && child.level >= 1.5f &&
                                        child.sums.frames > 2 * compared + review_frames;
    if (proven && !both_stop && !sliver)
        return false;
    // In or across the band of a keyed signal, there is no telling it from the keying.
    const bool within = child.band.shared(parent.band) > 0 &&
                        child.power() * child.sums.frames * capture_ratio <
                            parent.power() * parent.sums.frames &&
                        child.level < capture_ratio * parent.strongest &&
                        child.first >= parent.first - instant &&
                        child.last <= parent.last + instant;
    if (within && child.lost() &&
        (parent.longest_pause > parent.blur() ||
         child.band.width() < 4 * parent.band.width()))
        return true;
    // What clipped may have been filtered since, so that no sample shows it.
    // Only a narrow signal's harmonics have a place that chance would not hit.
    if (weaker > 8 && parent.band.width() < d_grid.bins / 32 && !child.standing &&
        child.sums.frames >= 2 * review_frames &&
        std::abs(child.first - parent.first) <= instant &&
        child.band.shared(parent.band) <= 0 && at_clipping_harmonic(child, parent))
        return true;
    if (weaker > ghost_ratio && switches_with(child, parent))
        return true;
    if (weaker < 0.25f || !during(child, parent))
        return false;
    if (is_splatter(child, parent))
        return true;
    // What is keyed along with it comes from it.
    if (weaker > 4 && (!child.active() || child.sums.frames >= 2 * review_frames) &&
        (weaker > ghost_ratio || std::abs(child.first - parent.first) <= instant) &&
        child.band.shared(parent.band) <= 0 && has_news(child) &&
        (correlation(
             child.band, parent.band, child.first - instant, child.last + instant) >
             0.7f ||
         dependence_of(child, parent) == dependence::follows))
        return true;
    // Independent signals do not end as one, least of all so unequal or so placed.
    if (both_stop && std::abs(child.last - parent.last) < instant && !parent.on_at_end &&
        !parent.early && !child.standing && child.sums.frames >= 2 * review_frames &&
        ((weaker > image_ratio && 2 * child.length() > parent.length()) ||
         (weaker > 4 && parent.main.width() < d_grid.bins / 16 &&
          lies_at(-3, child, parent))))
        return true;
    // A receiver's square law puts a signal's envelope at 0 Hz.
    if (weaker > 4 && !child.active() && !child.standing &&
        std::abs(d_grid.frequency(child.main.centre())) < 2 * offset_zone &&
        (both_stop || parent.pauses > 2))
        return true;
    // The skirts of keying lie to both sides, come with it, and end with it or last for
    // much of it.
    const bool around = !child.active() && child.band.holds(parent.main.centre()) &&
                        child.level * capture_ratio < parent.level && weaker > 4 &&
                        (!by_itself || parent.pauses > 0);
    if (around && (stops ? !parent.active()
                         : !parent.standing && 3 * child.length() > parent.length()))
        return true;
    if (weaker < capture_ratio / 2)
        return false;
    // A narrow carrier under a wide signal is weaker, but not in its own band.
    if (child.level < parent.level * std::max(1.f, parent.strength) / 10 &&
        (weaker > ghost_ratio || !child.active() ||
         parent.main_width > d_grid.line_width() / 2.f) &&
        in_skirts(child, parent))
        return true;
    if (weaker < ghost_ratio && !parent.clipped)
        return false;

    if ((child.level * image_ratio <= parent.strongest && weaker >= image_ratio &&
         lies_at(-1, child, parent) && accompanies(child, parent)) ||
        (parent.clipped && (lies_at(-1, child, parent) || lies_at(3, child, parent) ||
                            at_clipping_harmonic(child, parent))))
        return true;
    // Single precision ends before this, and a converter that clips makes products
    // anywhere.
    if (weaker > 1e8f ||
        (parent.clipped && weaker > clipping_range && !child.active() && !child.standing))
        return true;
    const bool starts = std::min(std::abs(child.first - parent.first),
                                 std::abs(child.first - parent.pulse_first)) <= near;
    const bool brief = child.length() <= instant;
    const float apart = std::abs(
        std::remainder(child.band.centre() - parent.band.centre(), float(d_grid.bins)));
    // Within the skirts, it may have been too weak to be found at first.
    const bool close = parent.pauses == 0 && apart < 2 * parent.band.width() &&
                       -child.band.shared(parent.footprint) <=
                           parent.band.width() / 4 + d_grid.line_width() &&
                       child.level < parent.level / capture_ratio;
    if (both_stop && (starts || brief || close || parent.clipped))
        return true;
    if (!child.active() && starts && brief && !parent.standing)
        return true;
    // The edges of what is barely found say little.
    const bool faint =
        d_grid.dof(child.sums.frames, child.band.width()) * evidence_of(child.level) <
        10 * certain;
    return faint && !child.active() && !parent.standing && weaker > 2 * ghost_ratio &&
           child.length() + 2 * child.blur() > 0.6f * parent.length() &&
           d_latest - parent.last > instant;
}

} // namespace gr::covsense::kernel
