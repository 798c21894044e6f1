// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "frames.h"

namespace gr::covsense::kernel {

inline cells in_db(const cells& power)
{
    return power.max(1e-37f).log() * float(10 / M_LN10);
}
inline float from_db(float level) { return std::pow(10.f, level / 10); }

//! Where the noise floor lies, and how far to each side of 0 Hz it reaches.
struct passband {
    float level_db;
    int reach;
    //! What stands on it about 0 Hz has edges too sharp for a filter, so is a signal.
    bool under_cliff = false;
};

//! The lowest shelf of a spectrum that is not a filter's stopband, or with \p any_shelf,
//! that is not one under a signal. \p power is a mean of so many frames.
passband
find_passband(const cells& power, float frames, const frame_grid& grid, bool any_shelf);

} // namespace gr::covsense::kernel
