// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <complex>
#include <cstdint>

namespace gr::covsense::kernel {

/*!
 * \brief Takes a receiver's DC offset, its drift, and impulses out of each window, as the
 * sensors do.
 *
 * A window's \p unevenness is the factor by which its envelope raises the variance of
 * estimates, or NaN if its samples are constant or not finite.
 */
COVSENSE_API void condition_windows(const std::complex<float>* samples,
                                    std::int64_t windows,
                                    std::int64_t window,
                                    std::complex<float>* clean,
                                    float* unevenness);

} // namespace gr::covsense::kernel
