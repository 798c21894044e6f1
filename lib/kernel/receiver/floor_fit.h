// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "frames.h"

//! Finding a receiver's floor with no past to go by: in time, then in frequency.
namespace gr::covsense::kernel {

//! A mean spectrum, and the number of frames behind each bin.
struct mean_spectrum {
    cells power{}, frames{};
};

//! Each part of the band's mean over those of the \p given frames in which it was
//! quietest.
mean_spectrum quiet_mean(const frame_ring& frames,
                         const std::vector<std::int64_t>& given,
                         const frame_grid& grid);

struct floor_fit {
    //! The spectrum, less all that no receiver's response could account for.
    cells floor;
    //! Where something was taken away, and which of those were as narrow as a tone.
    flags covered;
    std::vector<span> peaks;
    float passband_level;
};

/*!
 * \brief Tells a receiver's response from the signals that stand on it.
 *
 * The response is about symmetric about 0 Hz, and gentle but for the passband's edges.
 * Anything that rises more steeply, by more than \p ripple_db, is a signal. With
 * \p no_passband, so is a hump that would pass for the passband.
 */
floor_fit fit_floor(const mean_spectrum& spectrum,
                    const frame_grid& grid,
                    float ripple_db = constants::ripple_db,
                    bool no_passband = false);

//! What is broad in a ratio of spectra from this many frames: a weak signal is not.
cells broad_part(const cells& ratio, float frames, const frame_grid& grid);

} // namespace gr::covsense::kernel
