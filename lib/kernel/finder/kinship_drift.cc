// SPDX-License-Identifier: GPL-3.0-or-later
// A signal that moves across the band, as a satellite's does.
#include "kinship.h"

namespace gr::covsense::kernel {

using namespace constants;

//! Where in \p bins the excess of these frames lies, if there is any.
std::optional<float>
kinship::centre_in(span bins, std::int64_t first, std::int64_t last) const
{
    const cells floor = d_receiver.floor();
    cells excess = cells::Zero(bins.width());
    for (std::int64_t t =
             std::max({ first, std::int64_t(0), d_latest - d_frames.capacity() + 1 });
         t <= std::min(last, d_latest);
         ++t)
        if (d_frames.quality(t) != frame_quality::bad) {
            const auto frame = d_frames[t];
            excess += bins.of(frame) / bins.of(floor) - 1;
        }
    // Squaring leaves little of the noise, and of the skirts.
    const cells weights = excess.max(0).square();
    if (!(weights.sum() > 0))
        return {};
    return (weights * cells::LinSpaced(bins.width(), bins.low, bins.high - 1)).sum() /
           weights.sum();
}

bool kinship::drifts_into(const track& earlier, const track& later) const
{
    if (earlier.longest_pulse <= review_frames || later.longest_pulse <= instant ||
        earlier.was_gain || later.first <= earlier.first + instant ||
        later.last <= earlier.last + instant)
        return false;
    // Both may be on while it crosses from one band to the other, or neither, as at 0 Hz.
    const std::int64_t shared = earlier.last - later.first + 1;
    const float blur = slack(earlier, later);
    const bool follows =
        -shared <= review_frames + 2 * blur &&
        shared <= blur + std::min<std::int64_t>(earlier.length() / 2, compared);
    const bool beside = 4 * std::abs(later.main.centre() - earlier.main.centre()) >=
                            earlier.main.width() &&
                        -earlier.band.shared(later.band) <=
                            d_grid.line_width() + earlier.band.width() / 8;
    if (!follows || !beside || ratio_of(earlier.power(), later.power()) > 4)
        return false;
    // A hop moves it at once from the middle of one band to the middle of the other.
    const span both = earlier.band.joined(later.band);
    const int frames = int(blur) + 1;
    // A track can outlast its signal by an instant.
    const std::int64_t from = std::min(earlier.last + 1 - instant, later.first),
                       to = std::max(earlier.last, later.first - 1);
    const auto before = centre_in(both, from - frames, from - 1),
               after = centre_in(both, to + 1, to + frames);
    if (!before || !after)
        return false;
    const float path = std::abs(*after - earlier.main.centre()),
                hidden = d_grid.near_dc(*after) ? d_grid.line_width() : 0;
    return path > std::max(d_grid.line_width() / 2.f, earlier.main.width() / 4.f) &&
           std::abs(*after - *before) < path / 2 + hidden;
}

} // namespace gr::covsense::kernel
