// SPDX-License-Identifier: GPL-3.0-or-later
#include "messages.h"

namespace gr::covsense {

namespace {

//! Entries print in the order given. Null ones are left out.
pmt::pmt_t dictionary(std::initializer_list<std::pair<const char*, pmt::pmt_t>> entries)
{
    pmt::pmt_t message = pmt::make_dict();
    for (auto entry = std::rbegin(entries); entry != std::rend(entries); ++entry)
        if (entry->second)
            message = pmt::dict_add(message, pmt::intern(entry->first), entry->second);
    return message;
}

pmt::pmt_t number(std::optional<double> value)
{
    return value ? pmt::from_double(*value) : nullptr;
}

} // namespace

pmt::pmt_t to_message(const kernel::event& found)
{
    return dictionary({
        { "event", pmt::intern(found.ended ? "stop" : "start") },
        { "id", pmt::from_uint64(found.id) },
        { "start", pmt::from_uint64(found.start) },
        { "stop", pmt::from_uint64(found.stop) },
        { "snr_db", number(found.snr_db) },
        { "frequency", number(found.frequency) },
        { "bandwidth", number(found.bandwidth) },
        { "standing", pmt::from_bool(found.standing) },
        { "time", number(found.time) },
        { "tuning", number(found.tuning) },
        { "merged_into",
          found.merged_into ? pmt::from_uint64(*found.merged_into) : nullptr },
    });
}

pmt::pmt_t to_message(const kernel::change& found)
{
    return dictionary({
        { "kind", pmt::intern(found.kind) },
        { "sample", pmt::from_uint64(found.sample) },
        { "rise_db", number(found.rise_db) },
        { "fall_db", number(found.fall_db) },
    });
}

pmt::pmt_t to_message(const kernel::count_change& found)
{
    return dictionary({
        { "sources", pmt::from_long(found.count) },
        { "previous", found.previous ? pmt::from_long(*found.previous) : nullptr },
        { "sample", pmt::from_uint64(found.sample) },
    });
}

} // namespace gr::covsense
