// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "window_block.h"

#include <gnuradio/covsense/kernel/sensor.h>
#include <gnuradio/covsense/sensing_block.h>

namespace gr::covsense {

//! The ports, messages and setters of Spectrum Sensor and Detector.
class sensing_block_impl : virtual public sensing_block, virtual public window_block
{
public:
    void set_pfa(double pfa) override;
    void set_sample_rate(std::optional<double> rate) override;
    void set_center_frequency(std::optional<double> frequency) override;
    void reset() override;
    bool stop() override;

protected:
    explicit sensing_block_impl(const kernel::sensing_settings& settings);

    static gr::io_signature::sptr outputs();

    //! Null while there is none.
    virtual kernel::sensing* sensing() = 0;
    //! The index of the next sample.
    virtual std::int64_t position() const = 0;

    kernel::timeline* timeline() override
    {
        return sensing() ? &sensing()->timeline() : nullptr;
    }
    //! Writes d_found's decisions, publishes its events, and empties it.
    int emit(gr_vector_void_star& output);
    void drain() override;

    kernel::sensing_settings d_settings;
    kernel::findings d_found;

private:
    void publish_events();

    const pmt::pmt_t d_events_port = pmt::intern("events");
};

} // namespace gr::covsense
