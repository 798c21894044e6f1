// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/results.h>
#include <pmt/pmt.h>

namespace gr::covsense {

//! A dictionary of the event's fields, with "event" either "start" or "stop".
pmt::pmt_t to_message(const kernel::event& found);

} // namespace gr::covsense
