// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace gr::covsense::kernel {

template <class... Parts>
std::string text(const Parts&... parts)
{
    std::ostringstream out;
    out.precision(10);
    (out << ... << parts);
    return out.str();
}

//! Refuses an argument with "name=value: what is allowed".
template <class Value, class... Parts>
void require(bool holds, const char* name, const Value& value, const Parts&... allowed)
{
    if (!holds)
        throw std::invalid_argument(text(name, "=", value, ": ", allowed...));
}

inline void require_one_of(const char* name,
                           const std::string& value,
                           const std::vector<std::string>& choices)
{
    std::string listed;
    for (const std::string& choice : choices) {
        if (choice == value)
            return;
        listed += (listed.empty() ? "" : ", ") + choice;
    }
    require(false, name, text('\'', value, '\''), "must be one of ", listed);
}

} // namespace gr::covsense::kernel
