// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../spectrum/band_scan.h"
#include "event_gate.h"

#include <gnuradio/covsense/kernel/results.h>
#include <gnuradio/covsense/kernel/timeline.h>

namespace gr::covsense::kernel {

//! What one window adds to an event.
struct sighting {
    std::int64_t start, stop;
    float surprise;
    bool standing = false;
    double signal_power = 0, noise_power = 0;
    //! The window's spectrum and the noise's part of it. Null if it was not valid.
    const cells* spectrum = nullptr;
    const cells* noise_shape = nullptr;
    double spectrum_scale = 0, noise_scale = 0;
    float reference_variance = 0;
};

//! Gathers windows into events, and describes them.
class event_tracker
{
public:
    event_tracker(const cell_grid& grid, double samples, double fresh);

    void add(const sighting& window, const timeline& stream, std::vector<event>& out);
    //! The first sample whose event is in doubt, after the window at \p last_start.
    std::int64_t settled(std::int64_t last_start) const
    {
        return d_gate.is_open() ? d_event.stop
               : d_held.windows ? d_held.start
                                : last_start;
    }
    //! Ends the open event, if any, and forgets the evidence so far.
    void close(std::vector<event>& out);

private:
    struct sums {
        std::int64_t start = 0, stop = 0, windows = 0, valid = 0;
        bool standing = false;
        double signal_power = 0, noise_power = 0;
        Eigen::ArrayXd spectrum, noise;
        float reference_variance = 0;

        void clear();
        void add(const sighting& window);
        void add(const sums& later);
    };

    event describe(bool ended);

    const cell_grid d_grid;
    const double d_fresh;
    band_scan d_scan;
    event_gate d_gate;
    sums d_held, d_event;
    event d_opened; //!< what was known when it opened
    std::optional<double> d_sample_rate;
    std::uint64_t d_next_id = 0;
};

float decibels(double signal_power, double noise_power);

} // namespace gr::covsense::kernel
