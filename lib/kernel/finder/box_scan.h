// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/frames.h"

#include <optional>

namespace gr::covsense::kernel {

//! The last \p frames frames of a band.
struct box {
    span bins;
    int frames;
    float floor; //!< the highest that the noise's mean may be there
};

/*!
 * \brief Looks for boxes of every size that noise could not have filled.
 *
 * Boxes are 2^i frames by 2^j bins and overlap by half, each the sum of two of the size
 * below. One of K independent values and mean m holds K (m - 1 - ln m) nats of evidence.
 */
class box_scan
{
public:
    explicit box_scan(const frame_grid& grid);

    //! Takes a frame in which noise has a mean of 1.
    void add(const Eigen::Ref<const cells>& frame);
    //! The smallest box that stands out and ends with that frame. To get the next one,
    //! clear() this one or pass() over all of its size.
    std::optional<box> next(const leeway& allowed);
    void pass() { ++d_size; }
    //! Adds to these bins of the latest frame.
    void correct(span bins, const cells& change);
    //! Counts these bins as noise in all frames so far.
    void clear(span bins);

private:
    struct sums {
        cells bins;
        //! By width, what no run of the bins sums to more than.
        cells peaks;
    };
    struct level {
        //! Of 2^i frames: the latest sum, and the two before, which overlap by half.
        sums latest, previous, earlier;
        cells thresholds; //!< on the sum, by width
    };

    //! The first half of a level's latest sum. The second is the latest of the level
    //! below.
    const sums& first_half(int index) const
    {
        return index == 1 ? d_levels[0].previous : d_levels[index - 1].earlier;
    }
    //! False if no box of that level can exceed its thresholds times \p scale.
    bool find_peaks(int index, float scale);
    float common_gain(const level& at, int frames, float flutter) const;

    const frame_grid d_grid;
    std::vector<level> d_levels;
    std::int64_t d_count = 0;
    int d_next = 0, d_due = 0; //!< the levels that are still to be searched
    int d_size = 0;            //!< the width that the search has come to
    cells d_work;
};

} // namespace gr::covsense::kernel
