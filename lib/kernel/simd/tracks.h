// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../span.h"

//! The passes over one signal's bins of a frame. A frame is a multiple of 16 values, and
//! all of it may be read and written back, so that no loop has a remainder.
namespace gr::covsense::kernel::simd {

float sum_over(span bins, const float* x);
float dot_over(span bins, const float* x, const float* y);
void fill(span bins, float value, float* x);
//! Adds (x - 1) * weight to \p sums.
void add_excess(span bins, const float* x, float weight, float* sums);
//! Adds \p from to \p to, and zeroes it.
void move_over(span bins, float* from, float* to);

//! What one signal adds outside its band in a frame.
struct leak {
    const float* skirt;
    span band;
    float scale = 0;  //!< of the skirt, on average
    float margin = 0; //!< times that, at most
    //! What an edge in time adds at most, which falls with the square of the distance.
    float click = 0;
};

//! Adds it to what all signals leak on average, and at most.
void add_leak(span bins, const leak& own, float* skirts, float* spill);

//! Writes x - 1 - skirts to \p excess and x / (1 + spill) to \p residual. \p open is 0
//! where the spill is a tenth or more, and 1 elsewhere.
void take_out(const float* x,
              int count,
              const float* skirts,
              const float* spill,
              float* excess,
              float* residual,
              float* open);

/*!
 * \brief A frame as one signal sees it, without what the others leak.
 *
 * It does not see bins that they spill much into, nor their bands. But in its own band it
 * sees through those of a lower rank.
 */
struct view {
    const float *frame, *skirts, *spill;
    const float* ranks; //!< the highest of the signals in each bin, or 0
    leak own;
    float rank, most_spill;
    float cover; //!< what wider signals add to its band
};

struct sighting {
    float bins, excess, spill; //!< sums over the bins seen
};

//! Of its own band.
sighting sight(const view& seen);

//! Adds the excess to \p sums and 1 to \p counts, where it sees. Outside its band, both
//! are times \p weight.
void tally(span bins, const view& seen, float weight, float* sums, float* counts);

} // namespace gr::covsense::kernel::simd
