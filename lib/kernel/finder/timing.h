// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/receiver_model.h"
#include "track.h"

namespace gr::covsense::kernel {

struct pulse {
    interval samples;
    //! Its excess over the noise in the track's band, summed over its samples.
    double energy;
};

//! The other signals that are on while one is timed.
struct company {
    std::vector<span> beside; //!< bands to leave out
    float beneath = 0;        //!< the excess that the rest add, all through its band
};

/*!
 * \brief When a track's signal is on within \p samples, as exactly as its band allows.
 *
 * Pauses of up to \p pause samples are bridged.
 */
std::vector<pulse> pulses_of(const track& signal,
                             interval samples,
                             double pause,
                             const company& others,
                             const sample_history& history,
                             const receiver_model& receiver);

} // namespace gr::covsense::kernel
