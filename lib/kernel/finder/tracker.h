// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "box_scan.h"
#include "track.h"

#include <list>

namespace gr::covsense::kernel {

/*!
 * \brief Whitened frames in; tracks out.
 *
 * What the tracks account for is taken out of each frame, and the rest is scanned for new
 * ones. A narrow track owns its bins within a wider one.
 */
class tracker
{
public:
    explicit tracker(const frame_grid& grid);

    //! Drops all tracks. The next frame is \p frame.
    void restart(std::int64_t frame);
    //! Takes the next frame.
    void add(const cells& whitened, const leeway& allowed);
    //! The next frame shows nothing, either way.
    void skip();
    //! Searches what an end of the stream leaves of a frame, which tells nothing of the
    //! tracks that there are.
    void add_margin(const cells& residual, const leeway& allowed);
    //! Moves a weak track's start to where its band, now better known, puts it.
    void look_back(track& weak);

    std::int64_t latest() const { return d_latest; }
    std::list<track>& tracks() { return d_tracks; }
    const std::list<track>& tracks() const { return d_tracks; }
    //! Adds a track like this one, but not yet announced.
    track& copy(const track& original);
    //! 0 in the bins that a track reached in the latest frame, and 1 in the rest.
    const cells& open() const { return d_open; }

private:
    void forget_expectations();
    void open_all();
    void take_out_tracks(const cells& whitened);
    void search(const leeway& allowed);
    span fit_within(span seed, span ages, cells& mean) const;
    float nats_in(std::int64_t frame, span band, const presence& present) const;
    bool spawn(const box& seed);
    void rank_tracks();
    void follow(const cells& whitened, float margin);
    void observe(track& each, int rank, const cells& whitened, float margin);
    //! Whether that frame's excess is just its residual less 1, and so was not written.
    char& plain(std::int64_t frame) { return d_plain[frame & (d_plain.size() - 1)]; }
    void claim(track& owner, std::int64_t from, std::int64_t to);

    const frame_grid d_grid;
    box_scan d_scan;
    //! What no track accounts for. A bin that one owns reads exactly 1.
    frame_ring d_residuals;
    //! The excess over the noise and the tracks' skirts.
    frame_ring d_excesses;
    std::vector<char> d_plain;
    span d_expected; //!< the bins that tracks reach in the latest frame
    std::int64_t d_earliest = 0, d_latest = -1;
    std::list<track> d_tracks;
    std::uint64_t d_serial = 0;
    std::vector<track*> d_by_width;
    std::vector<span> d_ranked; //!< the bins that each of those owns
    //! The band and the excess of each track that has been seen to be on in this frame.
    std::vector<std::pair<span, float>> d_covers;
    cells d_skirts, d_spill, d_open, d_ranks, d_seen, d_mean;
    bool d_all_open = true;
};

} // namespace gr::covsense::kernel
