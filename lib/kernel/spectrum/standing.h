// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "spectrum.h"

//! Tests of a spectrum against what any receiver's noise could look like.
namespace gr::covsense::kernel {

//! The highest tilted line that stays under the passband of the smoothed spectrum.
cells passband_floor(const cells& spectrum);

//! The shape of the noise beneath a standing signal.
cells floor_beneath_signal(const cells& spectrum);

//! Whether more power stands above that floor than spurs and ripple account for.
bool stands_above_floor(const cells& spectrum, double samples);

//! Whether it has an edge that is too steep for a receiver's response, and no spur's.
bool has_cliff(const cells& spectrum, const cell_grid& grid, double samples);

} // namespace gr::covsense::kernel
