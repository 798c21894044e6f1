// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/change_finder.h>
#include <gnuradio/covsense/kernel/counter.h>
#include <gnuradio/covsense/kernel/results.h>
#include <pmt/pmt.h>

//! Results as PMT dictionaries of their fields.
namespace gr::covsense {

//! "event" is either "start" or "stop".
pmt::pmt_t to_message(const kernel::event& found);
pmt::pmt_t to_message(const kernel::change& found);
pmt::pmt_t to_message(const kernel::count_change& found);

} // namespace gr::covsense
