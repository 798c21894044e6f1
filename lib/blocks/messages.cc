// SPDX-License-Identifier: GPL-3.0-or-later
#include "messages.h"

namespace gr::covsense {

namespace {

//! Entries print in the order given. Null ones are left out.
pmt::pmt_t dictionary(const std::vector<std::pair<const char*, pmt::pmt_t>>& entries)
{
    pmt::pmt_t message = pmt::make_dict();
    for (auto entry = std::rbegin(entries); entry != std::rend(entries); ++entry)
        if (entry->second)
            message = pmt::acons(pmt::intern(entry->first), entry->second, message);
    return message;
}

pmt::pmt_t number(std::optional<double> value)
{
    return value ? pmt::from_double(*value) : nullptr;
}

pmt::pmt_t field(double value) { return number(value); }
pmt::pmt_t field(std::optional<double> value) { return number(value); }
pmt::pmt_t field(std::int64_t sample) { return pmt::from_uint64(sample); }
pmt::pmt_t field(bool value) { return pmt::from_bool(value); }

} // namespace

pmt::pmt_t to_message(const kernel::event& found)
{
    std::vector<std::pair<const char*, pmt::pmt_t>> entries{
        { "event", pmt::intern(found.ended ? "stop" : "start") },
        { "id", pmt::from_uint64(found.id) },
    };
    found.each_field(
        [&](const char* name, auto value) { entries.emplace_back(name, field(value)); });
    entries.emplace_back("sample_rate", number(found.sample_rate));
    if (found.merged_into)
        entries.emplace_back("merged_into", pmt::from_uint64(*found.merged_into));
    return dictionary(entries);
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
