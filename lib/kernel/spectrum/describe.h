// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "band_scan.h"

namespace gr::covsense::kernel {

//! The level of the noise in a spectrum ratio, by clipping what stands above it.
float floor_level(const cells& ratio, float cell_variance);

//! A band's centre and width, in cycles per sample.
struct extent {
    double centre, width;
};

/*!
 * The band that holds 96 % of the power standing above the \p noise, or all of the
 * spectrum if none does. \p spread is that of the spectrum, averaged as it may be.
 */
extent signal_extent(const cells& spectrum,
                     const cells& noise,
                     const cell_grid& grid,
                     band_scan& scan,
                     scatter spread);

} // namespace gr::covsense::kernel
