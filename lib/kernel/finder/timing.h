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

/*!
 * \brief When a track's signal is on within \p samples, as exactly as its band allows.
 *
 * Pauses of up to \p pause samples are bridged. The bands of \p others are left out.
 */
std::vector<pulse> pulses_of(const track& signal,
                             interval samples,
                             double pause,
                             const std::vector<span>& others,
                             const sample_history& history,
                             const receiver_model& receiver);

} // namespace gr::covsense::kernel
