// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../spectrum/band_scan.h"

#include <gnuradio/covsense/kernel/timeline.h>

namespace gr::covsense::kernel {

//! One window, in the forms that it is compared in.
struct observation {
    moments measured;
    cells spectrum; //!< of mean 1
    float power = 1;
    float variance = 1; //!< of its estimates, as a multiple of a Gaussian window's
    bool offset_unsettled = false; //!< so that what is near 0 Hz tells nothing
};

//! The noise that windows are compared with.
struct background {
    //! White, of unit power and known exactly.
    background(const moment_layout& layout, const cell_grid& grid);

    //! Takes a measured shape and level. Throws if the profile does not fit the layout.
    void read_profile(const noise_profile& profile,
                      const moment_layout& layout,
                      double samples_per_result);
    //! Makes the second group of fields follow from the matrix and the spectrum.
    void derive(const moment_layout& layout);

    cells spectrum; //!< of mean 1
    cmatrix matrix; //!< of unit power
    float power = 1;
    //! The variance of this estimate, as a multiple of one window's.
    float variance = 0;

    //! The share of each cell's power that is a spur's. Empty for white noise.
    cells spur_share;
    //! 1 in the passband, falling to 0 in a stopband. Likewise.
    cells passed;
    Eigen::ArrayXf loading;              //!< added to the diagonal before whitening
    cmatrix whitener;                    //!< empty for white noise
    std::vector<cmatrix> band_whiteners; //!< likewise, for each of array_bands' parts
    //! Channels with shared noise make their mean spectrum scatter this much more.
    float spectral_inflation = 1;
    //! Coloured noise does the same to a matrix of one lag.
    float spatial_inflation = 1;
    //! What conditioning finds of this noise, whose colour alone makes its envelope
    //! uneven.
    float unevenness = 1;
};

//! Throws unless the profile is of such samples, and long enough for such results.
void require_fit(const noise_profile& profile,
                 const geometry& shape,
                 double samples_per_result);

//! Whether a stream is at the rate and tuning of the noise profile, if there is one.
class profile_check
{
public:
    //! Throws if it is known not to be.
    profile_check(const noise_setting& noise, const timeline& stream);

    bool has_profile() const { return d_measured.has_value(); }
    //! Returns false, and keeps the reason, if it is not now.
    bool fits(const timeline& stream);
    const std::string& complaint() const { return d_complaint; }

private:
    std::optional<stream_settings> d_measured;
    std::string d_complaint;
};

//! The mean squared correlation between different channels, at equal lags.
float coherence(const Eigen::Ref<const cmatrix>& matrix, int channels);

} // namespace gr::covsense::kernel
