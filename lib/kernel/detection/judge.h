// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../covariance/averager.h"
#include "../covariance/conditioner.h"
#include "../events/event_tracker.h"
#include "../noise/learner.h"
#include "tests.h"

namespace gr::covsense::kernel {

//! Takes each window's moments through noise model, test and threshold to its events.
class judge
{
public:
    judge(const sensing_settings& settings, bool from_matrices);

    const moment_layout& layout() const { return d_layout; }
    //! Whether samples should be conditioned: always, unless the noise is declared white.
    bool expects_receiver() const { return d_learner || d_profile; }

    void set_pfa(double pfa);
    timeline& stream() { return d_stream; }
    const std::string& complaint() const { return d_complaint; }

    //! Moves on to the window at \p start. Call before assess().
    timeline::disturbance advance(std::int64_t start, findings& out);
    //! Where the caller puts the window's moments.
    moments& measured() { return d_window.measured; }
    void assess(const condition& state, findings& out);
    std::int64_t settled() const { return d_events.settled(d_start); }
    void finish(findings& out) { d_events.close(out.events); }

private:
    struct verdict {
        double statistic = 0, surprise = 0;
        bool standing = false;
    };

    const background& noise() const
    {
        return d_learner && !d_learner->empty() ? d_learner->noise() : d_fixed;
    }
    void observe(const condition& state);
    verdict test(const background& noise, double& doubt);
    verdict test_and_learn();
    void measure_signal(const condition& state, const verdict& found, sighting& seen);

    const moment_layout d_layout;
    const cell_grid d_grid;
    const averaging d_memory;
    const double d_samples;
    //! Matrices come averaged already.
    std::optional<averager> d_average;
    std::int64_t d_averaged = 0;
    std::int64_t d_stale = 0; //!< matrices to come that still hold another band
    timeline d_stream;

    background d_fixed;
    bool d_level_known = false;
    std::optional<noise_learner> d_learner;
    std::optional<stream_settings> d_profile; //!< where it was measured
    std::string d_complaint;

    spectrum_estimator d_spectrum;
    scan_test d_scan;
    std::optional<matrix_test> d_method;
    std::shared_ptr<const null_distribution> d_scan_null, d_null;
    double d_threshold = 0;

    event_tracker d_events;
    observation d_window;
    cells d_floor;
    std::int64_t d_start = 0;
    bool d_spoiled = false;
    bool d_first = true; //!< no window of this band has been judged yet
    float d_last_power = 0;
};

} // namespace gr::covsense::kernel
