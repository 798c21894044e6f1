// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "background.h"

namespace gr::covsense::kernel {

/*!
 * \brief Learns a receiver's noise from its stream, without learning the signals in it.
 *
 * The background is a running mean of the windows that raise no suspicion. Two things
 * guard it. It is tested against what any receiver's noise could look like, so that a
 * signal that was there from the start is reported as standing. And windows that keep
 * differing from it get a second look, in case it is the noise that changed.
 */
class noise_learner
{
public:
    /*!
     * \p samples independent samples are behind each window, and a share \p fresh of them
     * is new. \p has_offset says that DC was not removed.
     */
    noise_learner(const moment_layout& layout,
                  double samples,
                  double fresh,
                  bool has_offset);

    //! Nothing has been learned, so windows can only be tested for a standing signal.
    bool empty() const { return d_count == 0; }
    const background& noise() const { return d_noise; }
    //! The background itself holds a signal.
    bool standing() const { return d_standing; }
    //! The power of the last few quiet windows.
    float recent_power() const { return d_recent_power; }

    //! Starts anew from this window, unless it holds a standing signal.
    void begin(const observation& window);
    /*!
     * Takes in a window whose difference from the background has p = exp(-surprise).
     * \p antennas_changed says that it differs in the correlations between channels.
     * Returns false if the background turned out to be outdated, and was begun anew.
     */
    bool update(const observation& window, float surprise, bool antennas_changed);
    void forget();

private:
    bool holds_signal(const cells& spectrum, const cmatrix& matrix, double windows) const;
    bool one_channel_holds_signal(const observation& window);
    bool stands_out(cells shape, double samples) const;
    void learn(const observation& window);
    void extend_run(const observation& window);
    bool outdated(const observation& window, bool antennas_changed);
    bool explained(const cells& spectrum, float power, float variance);
    bool signal_left(const cells& spectrum, float power, scatter spread);
    bool wide_signal_left(const cells& spectrum, float power) const;
    bool floor_moved(const cells& spectrum, float power, scatter spread);

    const moment_layout d_layout;
    const cell_grid d_grid;
    const double d_samples, d_fresh;
    cells d_dc_line; //!< empty if DC was removed
    band_scan d_scan;
    spectrum_estimator d_spectrum;

    background d_noise;
    std::int64_t d_count = 0;
    float d_squared_weights = 0;
    float d_recent_power = 0;
    bool d_standing = false;

    float d_suspicion = 0;
    //! Sums over the latest run of suspicious windows.
    struct {
        cells spectrum;
        float power = 0, variance = 0, coherence = 0;
        int count = 0;
    } d_run;
};

} // namespace gr::covsense::kernel
