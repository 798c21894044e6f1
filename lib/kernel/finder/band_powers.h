// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/frames.h"

namespace gr::covsense::kernel {

//! A band's power, frame by frame. The frames have left the cache, and one band is
//! compared with many, so the sums of the bands last asked for are kept.
class band_powers
{
public:
    explicit band_powers(const frame_ring& frames) : d_frames(frames) {}

    //! In those of these frames that are not bad. The ring must hold them.
    cells of(span band, std::int64_t first, std::int64_t last);
    void clear() { d_known = {}; }

private:
    struct series {
        span band;
        std::int64_t from = 0, to = 0; //!< the frames that are known
        cells sums;                    //!< by frame, as in the ring
    };

    const frame_ring& d_frames;
    std::array<series, 24> d_known; //!< the last used first
};

} // namespace gr::covsense::kernel
