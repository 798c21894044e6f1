// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../simd/tracks.h"
#include "presence.h"

#include <gnuradio/covsense/kernel/results.h>

#include <optional>

namespace gr::covsense::kernel {

//! Sums over frames, for each bin.
struct tally {
    explicit tally(int bins) : excess(cells::Zero(bins)), seen(excess) {}

    cells excess; //!< over the noise, where it was seen
    cells seen;   //!< the frames in which no other signal covered the bin
    int frames = 0;
};

/*!
 * \brief A signal that is being followed from frame to frame: all of a transmission, a
 * piece of one, or a ghost.
 *
 * Its spectrum is learned as it goes. That gives the band in which it is looked for, and
 * the skirts that neighbours are judged against. Powers are in units of the noise in a
 * bin.
 */
struct track {
    track(const frame_grid& grid, span band, std::int64_t first);

    //! Decides if it is on, from its \p mean excess over \p bins bins of a frame. Returns
    //! the tally that the frame belongs in, if any.
    tally* observe(std::int64_t frame, float bins, float mean, float noise, float margin);
    //! Sets what it adds outside its band in a frame with this \p mean excess inside.
    void expect(std::int64_t frame, float mean);
    simd::leak leak() const;
    void set_level(float excess);
    //! Lets it tally as far as skirts of its strength may reach.
    void widen_reach();
    //! The floor has moved, so what was tallied outside the band is void.
    void forget_skirts();
    //! Counts frames from \p from to \p to as on, whose sums are already in the tally.
    void extend(std::int64_t from, std::int64_t to);
    //! Makes the band, the skirts and the level follow from the tally.
    void reshape();
    //! Lets go of what came before this sample.
    void begin_at(std::int64_t sample);
    //! Takes in another piece of the same transmission.
    void merge(const track& other);
    //! Takes in a ghost of its own, so that it is expected from now on.
    void adopt(const track& ghost);

    bool active() const { return absence < constants::convincing; }
    //! It has ended, or something has hidden it for a while.
    bool lost() const { return !active() || unseen > constants::review_frames; }
    std::int64_t length() const { return last - first + 1; }
    //! Its mean over the frames in which it was on, summed over its band.
    float power() const { return level * band.width(); }
    //! The frames that it takes to tell its absence from its presence.
    float blur() const { return d_blur; }
    //! Its own power in each bin of the footprint, times any \p unit.
    cells spectrum(const cells* unit) const;
    //! The bin of a tone that holds a third of its power or more.
    std::optional<float> carrier() const;
    //! The band that holds this share of its power, weighted by \p unit, in bins.
    std::pair<float, float> occupied(float share, const cells* unit = nullptr) const;

    frame_grid grid;
    std::uint64_t serial = 0;
    span band;      //!< where its power is within band_range of its level
    span main;      //!< the middle four fifths of its power
    span footprint; //!< that and the skirts that fall away from it
    span reach;     //!< the bins that are tallied
    span spilt;     //!< outside which it leaks nothing in the latest frame
    std::int64_t first, last;
    tally sums, pending;
    cells profile;            //!< the mean excess in each bin
    cells skirt;              //!< that outside the band, as far as it is the track's own
    std::vector<span> haunts; //!< the bins of its ghosts, in order and apart

    float level = 0;               //!< the profile's mean over the band
    float strength = 1;            //!< its recent level, as a multiple of that
    float strongest = 0;           //!< the highest recent level so far
    float now = 0;                 //!< the mean excess in the latest frame
    float before = 0;              //!< and in the one before
    float skirt_scale = 0;         //!< of the skirt in the latest frame
    float click = 0;               //!< what an edge in that frame may spread
    bool drowned = false;          //!< something much stronger is in its band now
    bool expected_at_hand = false; //!< the latest frame's skirts include its own
    float absence = 0;             //!< nats against its being on since the last frame
    float main_width = 1;          //!< the bins that hold four fifths of its power
    int shaped_at = 0;             //!< the frames in the tally at the last reshape()
    std::int64_t pulse_first, longest_pulse = 0, longest_pause = 0, pauses = 0;
    std::int64_t dips = 0;   //!< times that it was probably off, too briefly for a pause
    std::int64_t unseen = 0; //!< frames since the last in which it could not be seen

    float patience = HUGE_VALF; //!< frames of pause after which it does not resume

    bool standing = false;   //!< it was on when observation began
    bool early = false;      //!< it may have been, and paused
    bool unmeasured = false; //!< it showed where the floor was only inferred
    bool modulated = false;  //!< a close look found it wider than a spur
    bool clipped = false;
    bool was_gain = false; //!< it ends as a step of the gain
    bool on_at_end = false;
    //! Bins between it and neighbours that it was parted from.
    std::vector<int> fence;
    bool vetted = false;               //!< it has been found to be no part of the floor
    std::optional<std::int64_t> start; //!< its first sample, once that is known
    std::int64_t cut_to = INT64_MIN;   //!< it has no pause between that and this sample
    float noise_power = 1;             //!< of the whole band, when it was last on
    //! The event so far of a signal that has drifted here from other tracks' bands.
    std::optional<event> drifted;
    std::vector<std::uint64_t> ids; //!< under which it has been announced

private:
    void haunt(span bins);

    float d_blur = 0;
};

} // namespace gr::covsense::kernel
