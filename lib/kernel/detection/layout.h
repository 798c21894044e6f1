// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../covariance/moments.h"

#include <gnuradio/covsense/kernel/settings.h>

namespace gr::covsense::kernel {

//! What has to be measured of each window for these settings. Throws if they do not fit.
moment_layout layout_of(const sensing_settings& settings, bool from_matrices);

} // namespace gr::covsense::kernel
