// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

namespace gr::covsense::kernel {

/*!
 * \brief Learns each subband's noise, and the gain that they share, from the stream.
 *
 * A signal that fills its subband is white there, so each is judged by its power against
 * its own past, with the gain divided out. Power that stands well above the floor under
 * the neighbours is a standing signal.
 */
class subband_learner
{
public:
    //! The variances are relative ones, of white noise's power in a subband and in a bin.
    subband_learner(int subbands, float variance, float bin_variance);

    //! Judges one window's (bin, subband) powers, and learns from it.
    void update(const Eigen::ArrayXXf& bins);
    void forget() { d_windows = 0; }

    // Of the last window, by subband.
    cells surprise; //!< -ln(p)
    cells power, noise;
    Eigen::Array<bool, Eigen::Dynamic, 1> standing;

private:
    void begin(const Eigen::ArrayXXf& bins);
    void find_floor();
    void compare(const Eigen::ArrayXXf& bins);
    bool rose_unevenly(const Eigen::ArrayXXf& bins, float middle) const;
    bool standing_stayed(float middle) const;
    bool leakage_ended(const Eigen::ArrayXXf& bins) const;
    void follow_gain(const Eigen::ArrayXXf& bins);
    //! The splatter of a burst's edges passes for a rise in gain, and must not be
    //! learned.
    bool settled() const { return d_windows >= d_settles_at; }
    void find_outdated(const Eigen::ArrayXXf& bins);
    void judge_and_learn(int k, const Eigen::ArrayXXf& bins);
    void learn(int k, const Eigen::ArrayXXf& bins);

    const float d_variance, d_strong;
    std::int64_t d_windows = 0, d_settles_at = 0;
    float d_gain = 1, d_gain_step = 1, d_noise_ceiling = 0;
    Eigen::ArrayXXf d_background, d_kept; //!< (bin, subband), at a gain of 1
    cells d_floor, d_count, d_suspicion;
    cells d_learned_at;                 //!< the gain when each last learned
    cells d_last_rise;                  //!< over the background, in the window before
    cells d_share, d_expected, d_ratio; //!< over the bins that are kept
    Eigen::Array<bool, Eigen::Dynamic, 1> d_outdated;
    std::vector<float> d_sorted;
    bool d_floor_is_stale = false;
};

} // namespace gr::covsense::kernel
