// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "event_book.h"
#include "kinship.h"
#include "timing.h"
#include "tracker.h"

namespace gr::covsense::kernel {

//! A transmission that has ended.
struct finding {
    event found; //!< in cycles per sample
    std::vector<std::uint64_t> ids;
};

/*!
 * \brief Whitened frames in; one finding for each transmission out.
 *
 * Every few frames it reviews the tracks: it drops ghosts, joins pieces, parts standing
 * neighbours, cuts wide tracks at their pauses, and ends those that have paused too long.
 */
class finder
{
public:
    //! \p samples may be null, and then edges are only as exact as frames.
    finder(const frame_grid& grid,
           const frame_ring& frames,
           const sample_history* samples,
           const receiver_model& receiver);

    //! Forgets everything. Observation begins with \p frame, and with the sample \p
    //! start.
    //! \p surveyed says that the receiver model begins there too.
    void restart(std::int64_t frame, std::int64_t start, bool surveyed);
    void set_timing(std::optional<double> hold, std::optional<double> sample_rate)
    {
        d_kin.set_timing(hold, sample_rate);
    }

    //! Takes the next frame.
    void add(const cells& whitened, offset_state offset);
    void skip();
    void add_margin(const cells& residual);
    //! It was no transmission.
    void drop(const track& signal);
    //! The floor has been raised to what filled the band, which ends as a step of the
    //! gain.
    void end_rise();
    //! Ends all, at the sample \p stop.
    void finish(std::int64_t stop);

    std::list<track>& tracks() { return d_tracker.tracks(); }
    const std::list<track>& tracks() const { return d_tracker.tracks(); }
    const cells& open() const { return d_tracker.open(); }
    //! Whether it is, as far as is known, a transmission of its own.
    bool credible(const track& signal) const;
    //! Whether it was on in the latest frame, or is a standing signal in one of its
    //! pauses.
    bool present(const track& signal) const;
    //! That, and so clearly that no error of the floor could account for it.
    bool evident(const track& signal) const;
    bool may_be_noise(const track& signal) const;
    //! It has been plainly off time and again, which no spur is.
    bool is_keyed(const track& signal) const;
    //! Its samples so far, as far as they are known.
    interval samples_of(const track& signal) const;
    //! Zeroes the bins of \p weights that a track covered in this frame.
    void mask(std::int64_t frame, cells& weights) const;

    //! What has ended since the caller last emptied these, and the ids of what was
    //! nothing.
    std::vector<finding> findings;
    std::vector<std::uint64_t> retracted;

private:
    using place = std::list<track>::iterator;

    bool floor_unknown_under(const track& each) const;
    void relate_to_start(track& each) const;
    void review();
    bool awaits_parent(const track& each) const;
    void examine(track& each);
    bool wraps_round(const track& a, const track& b) const;
    static void inherit(track& heir, const std::optional<event>& path);
    place close(place each);
    place erase(place each);

    // finder_verdicts.cc
    bool is_offset(const track& each) const;

    // finder_joins.cc
    void drop_ghosts();
    template <class Belong>
    void join(Belong belong);
    void join_neighbours();
    void join_pulses();
    void join_pieces();
    void join_lobes();
    void part_neighbours();

    // finder_edges.cc
    std::vector<pulse> pulses(const track& each, interval samples, double pause) const;
    std::int64_t edge_error(const track& each) const;
    bool is_sharp(const track& each) const;
    bool cut(track& each, std::optional<std::int64_t> up_to);
    void find_start(track& each) const;
    void report_all(track& each);
    void report(track& each, interval samples, double share);

    const frame_grid d_grid;
    const sample_history* const d_samples;
    const receiver_model& d_receiver;
    tracker d_tracker;
    kinship d_kin;
    interval d_observed;
    std::int64_t d_first_frame = 0;
    int d_revision = 0;         //!< of the receiver model,
    std::int64_t d_revised = 0; //!< and the frame from which that has held
    bool d_surveyed_run = true;
    std::uint64_t d_next_serial = 0;
    //! Tracks that have ended, which may still have ghosts.
    std::list<track> d_past;
    std::vector<offset_state> d_offsets; //!< by frame, as in the ring
};

} // namespace gr::covsense::kernel
