// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "sample_history.h"

#include <optional>

namespace gr::covsense::kernel {

//! One long transform of the latest samples, which shows what a mean spectrum cannot.
class close_look
{
public:
    //! At the end of the samples \p sound. It shows nothing if they are too few.
    close_look(const sample_history& samples, const frame_grid& grid, interval sound);

    /*!
     * \brief Whether what has the spectrum \p outline is modulated.
     *
     * Noise, however filtered, is Gaussian with a short memory. OFDM repeats itself, and
     * a single carrier has a steadier envelope. Bins that hold more than the outline are
     * left out, and only those near the level \p top are searched for repeats.
     */
    bool modulated(const cells& outline, float top) const;

    //! A tone's own leakage leaves most of the fine bins alone.
    bool resolves_lines() const { return d_zoom >= 16; }
    //! Whether a peak over this floor is wider than a tone, and has at least this power.
    //! It cannot tell if the samples are few, or hold more than is \p expected around it.
    std::optional<bool>
    is_wide(span peak, const cells& expected, float floor, float least) const;
    /*!
     * \brief Whether two bands carry the same symbols, as the lobes of one modulation do.
     *
     * A signal that is keyed at a steady rate has the same phases at frequencies a
     * multiple of that rate apart. Two signals do not, even if their rates are equal.
     */
    bool coherent(span a, span b) const;

private:
    //! The phases of a band's fine bins, and 0 around its tones.
    Eigen::ArrayXcf phases(span bins) const;
    float kurtosis(const cells& usable) const;
    //! The correlation at a lag that stands alone, or 0.
    float repetition(const cells& outline, const cells& usable, int smoothing) const;

    const sample_history& d_samples;
    const frame_grid d_grid;
    int d_size = 0, d_zoom = 0; //!< fine bins in all, and in each of the grid's
    interval d_span;
    Eigen::ArrayXcf d_spectrum;
    cells d_power;
};

} // namespace gr::covsense::kernel
