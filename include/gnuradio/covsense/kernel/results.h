// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gr::covsense::kernel {

//! The verdict on one window. One that is not valid reads 0 throughout, with p_value 1.
struct decision {
    bool detected = false;
    bool valid = false;
    //! Occupied by a signal that no quiet window preceded, whatever the statistic says.
    bool standing = false;
    float statistic = 0;
    float threshold = 0;
    float snr_db = 0; //!< over the whole band
    float p_value = 1;
};

//! One transmission. It is reported twice: when it is first certain, and when it ends.
struct event {
    std::uint64_t id = 0;
    bool ended = false;
    std::int64_t start = 0; //!< first sample
    std::int64_t stop = 0;  //!< one past the last sample so far
    double snr_db = 0;      //!< over the whole band
    //! Centre of the band: Hz with the tuning, or cycles per sample if no rate is known.
    double frequency = 0;
    double bandwidth = 0;
    bool standing = false;      //!< already on when observation began
    std::optional<double> time; //!< of the first sample, in seconds
    std::optional<double> tuning;
    //! It has not ended by itself, but turned out to be part of the event with this id.
    std::optional<std::uint64_t> merged_into;
};

struct findings {
    std::vector<decision> decisions;
    std::vector<event> events;
};

} // namespace gr::covsense::kernel
