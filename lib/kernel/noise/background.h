// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../spectrum/band_scan.h"

#include <gnuradio/covsense/kernel/noise_profile.h>

namespace gr::covsense::kernel {

//! One window, in the forms that it is compared in.
struct observation {
    moments measured;
    cells spectrum; //!< of mean 1
    float power = 0;
    float variance = 1; //!< of its estimates, as a multiple of a Gaussian window's
};

//! The noise that windows are compared with.
struct background {
    //! White, of unit power and known exactly.
    background(const moment_layout& layout, const cell_grid& grid);

    //! Takes a measured shape and level. Throws if the profile does not fit the layout.
    void read_profile(const noise_profile& profile,
                      const moment_layout& layout,
                      double samples_per_result);
    //! Makes the whitener and the inflations follow from the matrix and the spectrum.
    void derive(const moment_layout& layout);

    cells spectrum; //!< of mean 1
    cmatrix matrix; //!< of unit power
    float power = 1;
    //! The variance of this estimate, as a multiple of one window's.
    float variance = 0;

    cmatrix whitener; //!< empty for white noise
    //! Channels with shared noise make their mean spectrum scatter this much more.
    float spectral_inflation = 1;
    //! Coloured noise does the same to a matrix of one lag.
    float spatial_inflation = 1;
};

//! The mean squared correlation between different channels of a matrix of one lag.
float coherence(const cmatrix& spatial);

} // namespace gr::covsense::kernel
