// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "close_look.h"
#include "floor_fit.h"

#include <gnuradio/covsense/kernel/settings.h>

namespace gr::covsense::kernel {

//! A steady tone that may be a spur.
struct steady_line {
    float bin;
    span bins;
};

/*!
 * \brief The noise to expect at each frequency, now: gain x (passband + lines).
 *
 * The shape is declared, or surveyed from the first frames and then learned from the
 * cells that no signal covers. The gain follows every frame. The floor falls at once,
 * since noise cannot exceed what is seen, but rises only slowly or when told to.
 */
class receiver_model
{
public:
    receiver_model(const frame_grid& grid, const noise_setting& noise, bool fixed_gain);

    bool learns() const { return !d_declared.size(); }
    //! False if the noise is declared white.
    bool expects_receiver() const { return d_declared_frames != HUGE_VALF; }
    //! Whether the floor has filled its memory, and has lately held still.
    bool settled() const
    {
        return d_unsettled == 0 &&
               d_batches >= constants::floor_memory / constants::batch_frames &&
               4 * d_calm_batches >= constants::floor_memory / constants::batch_frames;
    }
    //! Whether the floor's shape is being measured anew, after a step of the gain.
    bool reshaping() const { return d_unsettled > 0; }
    //! Whether the noise is under one step of the converter.
    bool flickers() const { return d_flicker > 0; }
    //! Starts anew from the quietest part of the first frames. \p look may be null.
    //! \p step is the converter's, if the noise spans only a few.
    void survey(const mean_spectrum& quiet, const close_look* look, float step);
    //! The survey found the passband itself to be a signal.
    bool modulated() const { return d_modulated; }

    //! \p open is 1 in the bins that no signal reaches, and 0 in the rest.
    void follow_gain(const float* frame, const cells& open);
    //! For so many frames, an even rise by up to \p ratio is the gain's and no signal.
    void allow_rise(float ratio, int frames);
    //! Takes a rise by this \p ratio for the gain's, if it only undoes a recent fall.
    bool accept_return(float ratio);
    //! Writes the frame in units in which noise has a mean of 1 or a little less.
    void whiten(const float* frame, float* out) const;
    //! Takes in the mean of a few frames' cells that no signal covered.
    void learn(const mean_spectrum& quiet);
    //! Makes the floor follow a rise, unless its shape or modulation is a signal's.
    bool accept_rise(const mean_spectrum& recent, const close_look* look);
    //! Makes the floor and lines in these bins follow what has shown there, unless it is
    //! a signal by its shape. It has shown as this \p excess. If it is \p standing, the
    //! survey has seen it too.
    bool accept_floor(const mean_spectrum& recent,
                      span bins,
                      float excess,
                      bool standing,
                      const close_look* look);

    //! Without the lines.
    cells floor() const { return d_floor * d_gain; }
    const std::vector<steady_line>& lines() const { return d_lines; }
    //! Its power now, summed over its bins.
    float line_power(const steady_line& line) const
    {
        return line.bins.of(d_spurs).sum() * d_gain;
    }
    //! The power of the noise in the whole band.
    float power() const { return d_power * d_gain; }
    //! The same with the lines.
    float total_power() const { return d_gain * (d_power + d_spur_power); }
    cells spurs() const { return d_spurs * d_gain; }
    //! What an excess of 1 after whitening is in each bin, as a share of power().
    const cells& unit() const { return d_unit; }
    //! The number of frames that each bin's floor is as good as.
    const cells& trust() const { return d_trust; }
    //! The bins whose floor has not been measured since a signal or a step of the gain.
    const flags& inferred() const { return d_inferred; }
    //! 1 in the bins within 6 dB of the passband's level, and 0 in the rest.
    const cells& passband() const { return d_passband; }
    const leeway& allowed() const { return d_allowed; }
    //! Whether the survey found a signal standing in any of these bins.
    bool surveyed_signal(span bins) const { return bins.of(d_signals).any(); }
    //! Whether it found a narrow one there, which is wider than a tone.
    bool surveyed_wide(span bins) const { return bins.of(d_wide).any(); }
    //! The excess under which a line's width tells nothing.
    float measurable() const { return d_measurable; }
    //! Whether a tone with this excess, summed over these bins, could be the receiver's
    //! own.
    bool may_be_line(span bins, float excess) const;
    bool is_wider_than_a_spur(span bins, const close_look& look) const;
    //! Counts the times that the floor changed at once, and not by drifting.
    int revision() const { return d_revision; }
    //! Changes whenever more than the gain does.
    std::int64_t shape_serial() const { return d_shape_serial; }

private:
    //! The highest hump, in dB, that may be the receiver's own.
    float ripple() const
    {
        return constants::ripple_db +
               (d_flicker > 0 ? 10 * std::log10(constants::flicker_range) : 0);
    }
    floor_fit fit_survey(const mean_spectrum& quiet, const close_look* look);
    void find_lines(const mean_spectrum& quiet, floor_fit fit, const close_look* look);
    //! The power of the widest spur at this bin.
    float widest_spur(float bin, const cells& floor, span bins) const;
    void survey_declared(const mean_spectrum& quiet);
    std::optional<steady_line> line_in(const mean_spectrum& seen,
                                       const cells& floor,
                                       span bins,
                                       const close_look* look) const;
    void step_gain(float ratio, const cells& by_band);
    void take_back_rise();
    void drop_what_faded_in();
    void absorb_gain();
    void derive();

    const frame_grid d_grid;
    const bool d_fixed_gain;
    cells d_declared; //!< the spectrum of a profile or of white noise, or empty
    float d_declared_frames = 0;
    bool d_level_known = false;

    cells d_floor, d_spurs; //!< at a gain of 1
    cells d_frames;         //!< that each bin was learned from
    cells d_trust;
    std::vector<steady_line> d_lines;
    flags d_signals, d_wide, d_wide_peaks, d_inferred;
    //! The most noise that a converter makes by flipping between two values, if that is
    //! all the noise there is. It then comes and goes as the offset drifts.
    float d_flicker = 0;
    float d_measurable = constants::measurable_line;
    float d_gain = 1;
    bool d_modulated = false;
    int d_revision = 0, d_batches = 0, d_low_frames = 0;
    int d_calm_batches = 0, d_calm_revision = 0; //!< batches since that revision
    int d_unsettled = 0; //!< batches until the floor's shape is known again
    //! The power that the noise fell from, and the frames for which it may return to it.
    float d_ceiling = 0;
    cells d_before; //!< the floor then, or empty
    int d_ceiling_frames = 0;
    //! What a rise that followed no fall has changed, while it may yet be taken back.
    struct unrisen {
        cells floor, spurs, frames;
        flags inferred;
        int unsettled, frames_left = 0;
    };
    std::optional<unrisen> d_unrisen;
    float d_lowest_power = 0;

    // What follows from those.
    cells d_scale, d_shift, d_unit, d_passband, d_gauge;
    float d_power = 1, d_spur_power = 0, d_passband_share = 1;
    leeway d_allowed;
    std::int64_t d_shape_serial = 0;
};

} // namespace gr::covsense::kernel
