// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/receiver_model.h"
#include "track.h"

#include <gnuradio/covsense/kernel/results.h>
#include <gnuradio/covsense/kernel/timeline.h>

#include <map>

namespace gr::covsense::kernel {

//! A power ratio in dB, from -50 to 120.
float decibels(double ratio);

//! One box around two parts of a transmission, in cycles per sample.
event joined(const event& earlier, event later);

/*!
 * \brief Puts what was found in the user's units, and gives each start one stop.
 *
 * Events come in with their band in cycles per sample.
 */
class event_book
{
public:
    //! The rate, tuning and time that hold from now on.
    void follow(const timeline& stream, std::int64_t sample);
    std::optional<double> tuning() const { return d_tuning; }
    //! Cycles per sample in the user's unit.
    double frequency(double cycles) const;

    //! A track's event, if it lasts for these samples and has this \p share of its
    //! energy.
    static event describe(const track& signal,
                          interval samples,
                          double share,
                          const receiver_model& receiver);

    //! Returns its id.
    std::uint64_t announce(event found, std::vector<event>& out);
    //! Ends the first of these ids with the event, and the rest as parts of it.
    std::uint64_t
    close(event found, const std::vector<std::uint64_t>& ids, std::vector<event>& out);
    //! Ends an id as part of another, or with none, as no transmission after all.
    void withdraw(std::uint64_t id,
                  std::optional<std::uint64_t> into,
                  std::vector<event>& out);
    //! One that has not ended, in cycles per sample.
    const event& announced(std::uint64_t id) const { return d_announced.at(id); }

    //! With its band, time and tuning as the user gets them.
    event in_units(event found) const;

private:
    std::optional<double> d_sample_rate, d_tuning;
    std::optional<std::pair<std::int64_t, double>> d_stamp;
    std::map<std::uint64_t, event> d_announced;
    std::uint64_t d_next_id = 0;
};

} // namespace gr::covsense::kernel
