// SPDX-License-Identifier: GPL-3.0-or-later
#include "band_powers.h"

namespace gr::covsense::kernel {

cells band_powers::of(span band, std::int64_t first, std::int64_t last)
{
    if (last < first)
        return {};
    const auto is_it = [&](const series& each) {
        return each.band.low == band.low && each.band.high == band.high;
    };
    const auto found = std::find_if(d_known.begin(), d_known.end() - 1, is_it);
    std::rotate(d_known.begin(), found, found + 1);
    series& known = d_known.front();
    if (!is_it(known) || first > known.to || last < known.from)
        known.from = known.to = first;
    known.band = band;
    known.sums.resize(d_frames.capacity());

    cells powers(last - first + 1);
    int count = 0;
    for (std::int64_t t = first; t <= last; ++t) {
        if (d_frames.quality(t) == frame_quality::bad)
            continue;
        float& sum = known.sums[t & (d_frames.capacity() - 1)];
        if (t < known.from || t >= known.to)
            sum = simd::sum_over(band, d_frames[t].data());
        powers[count++] = sum;
    }
    known.from = std::min(known.from, first);
    known.to = std::max(known.to, last + 1);
    return powers.head(count);
}

} // namespace gr::covsense::kernel
