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
    struct level {
        //! Of 2^i frames: the latest sum, and the two before, which overlap by half.
        cells sum, previous, earlier;
        std::vector<float> thresholds; //!< on the sum, by width
    };

    float common_gain(const level& at, int frames, float flutter) const;

    const frame_grid d_grid;
    std::vector<level> d_levels;
    std::int64_t d_count = 0;
    int d_next = 0, d_due = 0; //!< the levels that are still to be searched
    std::size_t d_size = 0;    //!< the width that the search has come to
    cells d_work;
    std::vector<float> d_peaks;
};

} // namespace gr::covsense::kernel
