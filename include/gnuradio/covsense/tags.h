// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/timeline.h>
#include <pmt/pmt.h>

namespace gr::covsense::tags {

//! Tells a timeline of an rx_freq, rx_rate or rx_time tag on this sample, and ignores any
//! other. Throws if the value cannot be read.
COVSENSE_API void follow(kernel::timeline& stream,
                         const pmt::pmt_t& key,
                         const pmt::pmt_t& value,
                         std::int64_t sample);

} // namespace gr::covsense::tags
