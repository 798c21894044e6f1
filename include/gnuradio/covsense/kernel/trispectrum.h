// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <complex>
#include <cstdint>
#include <vector>

namespace gr::covsense::kernel {

/*!
 * \brief The anti-diagonal slice of the trispectrum, cum(X_f, X_f*, X_v, X_v*).
 *
 * Each of \p slots points to \p length samples, which lose their mean and are cut into
 * Hann-tapered frames that do not overlap. Slots that are constant or not finite are left
 * out. Returns bins x bins values ascending from -1/2, or NaN without two frames.
 */
COVSENSE_API std::vector<double> trispectrum_slice(
    const std::vector<const std::complex<float>*>& slots, std::int64_t length, int bins);

} // namespace gr::covsense::kernel
