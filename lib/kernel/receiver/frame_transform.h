// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "frames.h"

#include <array>

namespace gr::covsense::kernel {

//! One channel's frame, with the receiver's offset still in it.
struct raw_frame {
    cells power = cells(constants::frame_length);
    std::array<cfloat, 3> centre; //!< the bins that an offset shows in
};

//! Frames that may have been transformed already.
class frame_supply
{
public:
    //! One for each channel, or null.
    virtual const raw_frame* frames_at(std::int64_t start) = 0;

protected:
    ~frame_supply() = default;
};

//! The part of a spectrogram that depends on nothing but a frame's own samples.
class frame_transform
{
public:
    frame_transform();

    //! From the frame's two halves.
    void operator()(const cfloat* first, const cfloat* second, raw_frame& out) const;

private:
    const Eigen::ArrayXf d_taper;
};

//! Tukey's window of unit energy, twice for each sample. A share \p tapered of it is not
//! flat. Alternating signs put 0 Hz in the middle.
Eigen::ArrayXf centring_taper(int size, float tapered);

} // namespace gr::covsense::kernel
