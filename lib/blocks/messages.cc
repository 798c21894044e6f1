// SPDX-License-Identifier: GPL-3.0-or-later
#include "messages.h"

namespace gr::covsense {

pmt::pmt_t to_message(const kernel::event& found)
{
    pmt::pmt_t message = pmt::make_dict();
    const auto add = [&](const char* name, const pmt::pmt_t& value) {
        message = pmt::dict_add(message, pmt::intern(name), value);
    };
    // Each entry goes in front, so this is the reverse of the order in which they print.
    if (found.tuning)
        add("tuning", pmt::from_double(*found.tuning));
    if (found.time)
        add("time", pmt::from_double(*found.time));
    add("standing", pmt::from_bool(found.standing));
    add("bandwidth", pmt::from_double(found.bandwidth));
    add("frequency", pmt::from_double(found.frequency));
    add("snr_db", pmt::from_double(found.snr_db));
    add("stop", pmt::from_uint64(found.stop));
    add("start", pmt::from_uint64(found.start));
    add("id", pmt::from_uint64(found.id));
    add("event", pmt::intern(found.ended ? "stop" : "start"));
    return message;
}

} // namespace gr::covsense
