// SPDX-License-Identifier: GPL-3.0-or-later
// What ties two bands to one modulator.
#include "kinship.h"

namespace gr::covsense::kernel {

using namespace constants;

namespace {

float significant_correlation(const cells& a, const cells& b)
{
    // Changes from frame to frame leave out fading, which is too slow to tell from
    // chance.
    const int count = int(a.size()) - 1;
    const cells x = (a.tail(count) - a.head(count)) / a.mean(),
                y = (b.tail(count) - b.head(count)) / b.mean();
    // One edge that two signals share by chance counts once, however large it is.
    const float weighty = std::pow((x * y).abs().sum(), 2.f) / (x * y).square().sum();
    const float independent = std::min(count / 1.5f, 3 * weighty);
    const float found = (x * y).sum() / std::sqrt(x.square().sum() * y.square().sum());
    // Fisher's transform makes it normal.
    const float z = std::atanh(std::clamp(found, -0.999f, 0.999f)) *
                    std::sqrt(std::max(0.f, independent - 3));
    return z * z / 2 > convincing - 3 ? found : 0;
}

} // namespace

std::pair<cells, cells>
kinship::powers_in(span a, span b, std::int64_t first, std::int64_t last, int most) const
{
    last = std::min(last, d_latest);
    first = std::max(
        { first, std::int64_t(0), last - most, d_latest - d_frames.capacity() + 1 });
    return { d_powers.of(a.within({ 0, d_grid.bins }), first, last),
             d_powers.of(b.within({ 0, d_grid.bins }), first, last) };
}

float kinship::correlation(span a, span b, std::int64_t first, std::int64_t last) const
{
    const auto [x, y] = powers_in(a, b, first, last);
    return x.size() > instant ? significant_correlation(x, y) : 0;
}

//! The same over frames just long enough to tell the two bands apart.
float kinship::fast_correlation(span a,
                                span b,
                                std::int64_t first,
                                std::int64_t last) const
{
    const int size = std::max(
        16,
        power_of_two_from(
            int(4 * d_grid.bins / std::max(1.f, std::abs(a.centre() - b.centre())))));
    if (!d_samples || size >= d_grid.bins)
        return 0;
    const interval samples = d_grid.samples(first, last);
    const std::int64_t from = std::max(samples.start, d_samples->held().start);
    const int count = int(std::min<std::int64_t>(compared, (samples.stop - from) / size));
    if (count <= instant)
        return 0;
    const auto coarse = [&](span bins) {
        const float scale = float(size) / d_grid.bins;
        return span{ int(std::lround(bins.low * scale)),
                     int(std::lround((bins.high - 1) * scale)) + 1 }
            .within({ 0, size });
    };
    const Eigen::ArrayXXf power =
        d_samples->powers(samples.stop - count * size, size, count);
    const auto series = [&](span bins) -> cells {
        return power.middleRows(coarse(bins).low, std::max(0, coarse(bins).width()))
            .colwise()
            .sum();
    };
    return significant_correlation(series(a), series(b));
}

// What has a constant envelope is in one band while it is not in the other. The two
// sidebands of amplitude modulation rise and fall together.
bool kinship::take_turns(span a, span b, std::int64_t first, std::int64_t last) const
{
    const float slow = correlation(a, b, first, last);
    const bool sidebands =
        slow > 0.6f &&
        -a.shared(b) <= std::max(a.width(), b.width()) + d_grid.line_width() &&
        ratio_of(a.width(), b.width()) < 2;
    if (sidebands || (slow >= -0.4f && fast_correlation(a, b, first, last) >= -0.4f))
        return sidebands;
    // Two keyed senders at one bit rate can alternate too, but often both fall silent.
    const auto [x, y] = powers_in(a, b, first, last);
    int silences = 0;
    if (x.size() > instant)
        each_run(x / x.mean() + y / y.mean() < 2 * silent_share,
                 [&](span) { ++silences; });
    return silences <= instant;
}

bool kinship::take_turns(const track& a, const track& b)
{
    // One keying makes each tone about as wide as the other.
    if (ratio_of(a.band.width(), b.band.width()) > 4)
        return false;
    // A tone that was steady before the other came would have given up power to it.
    const track& earlier = a.first <= b.first ? a : b;
    if (std::abs(a.first - b.first) > 2 * review_frames + slack(a, b) &&
        earlier.active() && earlier.pauses + earlier.dips == 0 && earlier.strength > 0.8f)
        return false;
    // The ends are left out, where both rise and fall whatever they are.
    const std::int64_t first = std::max(a.first, b.first) + 1,
                       last = std::min(a.last, b.last) - 1;
    std::int64_t& tested = d_independent[std::minmax(a.serial, b.serial)];
    const std::int64_t shared = std::min<std::int64_t>(last - first + 1, compared);
    const bool ended = !a.active() && !b.active();
    if (shared <= tested ||
        (shared < std::min<std::int64_t>(compared, 3 * tested) && !ended))
        return false;
    tested = shared;
    return take_turns(a.band, b.band, first, last);
}

//! Whether the band as far on the other side of \p centre holds as much as a track's own.
bool kinship::has_twin(const track& side, const track& middle, float centre) const
{
    const int twice = int(std::lround(2 * centre));
    const auto near = [&](float bin) {
        return bin - std::remainder(bin - d_grid.dc(), float(d_grid.bins)) - d_grid.dc();
    };
    const int sum = twice - int(near(twice - side.band.centre()));
    const span twin =
        span{ sum - side.band.high + 1, sum - side.band.low + 1 }.within(d_grid.usable());
    if (3 * twin.width() < side.band.width() || twin.shared(side.band) > 0)
        return false;
    // The sidebands of a real modulation move as one, however the floor was fitted.
    if (side.standing && correlation({ sum - twin.high + 1, sum - twin.low + 1 },
                                     twin,
                                     side.first + 1,
                                     side.last - 1) > 0.5f)
        return true;
    // Behind the receiver's filter there is nothing to compare with.
    if (twin.of(d_receiver.passband()).mean() < 0.5f)
        return side.level < 3 && -side.band.shared(middle.band) <= middle.band.width();
    const cells floor = d_receiver.floor();
    const std::int64_t last = std::min(side.last, d_latest);
    float own = 0, other = 0, count = 0;
    for (std::int64_t t = std::max({ side.first,
                                     last - 4 * review_frames,
                                     d_latest - d_frames.capacity() + 1 });
         t <= last;
         ++t)
        if (d_frames.quality(t) != frame_quality::bad) {
            const auto frame = d_frames[t];
            own += (side.band.of(frame) / side.band.of(floor)).mean();
            other += (twin.of(frame) / twin.of(floor)).mean();
            ++count;
        }
    // The side was picked for being high.
    const float chance =
        gamma_quantile(d_grid.dof(std::max(1.f, count), twin.width()), 2);
    return count > 0 && other - count > (own - count) / 3 &&
           ratio_of(own, other) < 1.3f * chance;
}

//! They are alike, with a carrier midway between them.
bool kinship::are_sidebands(const track& a, const track& b) const
{
    const int gap = -a.band.shared(b.band);
    if (gap > std::max(a.band.width(), b.band.width()) + d_grid.line_width() ||
        ratio_of(a.power(), b.power()) > 2.5f)
        return false;
    const float centre = (a.band.centre() + b.band.centre()) / 2,
                tolerance = 1 + std::min(a.band.width(), b.band.width()) / 4.f;
    return std::any_of(d_receiver.lines().begin(),
                       d_receiver.lines().end(),
                       [&](const steady_line& line) {
                           return std::abs(line.bin - centre) <= tolerance &&
                                  d_receiver.line_power(line) >
                                      std::min(a.power(), b.power()) *
                                          d_receiver.floor()[int(centre)] / 2;
                       });
}

} // namespace gr::covsense::kernel
