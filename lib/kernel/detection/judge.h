// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../covariance/averager.h"
#include "../covariance/conditioner.h"
#include "../covariance/offset_remover.h"
#include "../finder/band_watch.h"
#include "../finder/window_runs.h"
#include "../receiver/quiet_windows.h"
#include "../spectrum/lag_whitener.h"
#include "window_statistics.h"

#include <gnuradio/covsense/kernel/sensor.h>

namespace gr::covsense::kernel {

/*!
 * \brief Decides each window, by its own statistic and by what the finder knows to be on.
 *
 * The finder gets the samples. Matrices have none, and a named method in declared noise
 * is spared their cost, so there it gets each window's spectrum.
 */
class judge
{
public:
    //! \p first_matrix is where the first window starts, if matrices come and not
    //! samples.
    judge(const sensing_settings& settings,
          std::optional<std::int64_t> first_matrix,
          int report_lags = 0);

    const moment_layout& layout() const { return d_layout; }
    //! Whether samples should be conditioned: always, unless the noise is declared white.
    bool expects_receiver() const { return d_quiet || d_profile.has_profile(); }

    void set_pfa(double pfa);
    timeline& stream() { return d_stream; }
    const std::string& complaint() const { return d_profile.complaint(); }

    //! Moves on to the window at \p start. Returns false if it cannot be judged.
    bool advance(std::int64_t start, findings& out);
    //! Shows the finder samples that follow on from those it has had.
    void show(const float* const* rows,
              interval samples,
              findings& out,
              frame_supply* ahead = nullptr);
    //! Whether the finder makes frames of the samples.
    bool takes_frames() const { return d_watch && d_watch->grid().of_samples; }
    //! Decides the window, if the finder alone can tell all that is \p wanted of it.
    bool decide_unmeasured(interest wanted, findings& out);
    //! Where the caller puts the window's moments.
    moments& measured() { return d_window.measured; }
    void assess(const condition& state, findings& out);
    //! Completes the decisions that wait for a user's statistic. Call it before \p out is
    //! read.
    void flush(findings& out);
    std::int64_t settled() const;
    std::vector<line> lines() const
    {
        return d_watch ? d_watch->lines() : std::vector<line>();
    }
    std::vector<event> open_events() const
    {
        return d_watch ? d_watch->open_events() : std::vector<event>();
    }
    void finish(findings& out);

private:
    //! What the finder knows of the window.
    struct sighted {
        bool on = false, standing = false;
    };

    //! What is known of a window, but for its statistic.
    struct verdict {
        std::size_t index; //!< among the decisions
        window_runs::sighting seen;
        bool judged = false, on = false, standing = false;
        bool flooded = false; //!< far more power than noise, and no finder to tell of it
    };

    void open_watch(const sensing_settings& settings,
                    std::optional<std::int64_t> first_matrix);
    const background& noise() const
    {
        return d_quiet && !d_quiet->empty() ? d_quiet->noise() : d_fixed;
    }
    custom_statistic* custom() const { return d_method ? d_method->custom() : nullptr; }
    void observe(const condition& state);
    void show_spectrum(bool sound, findings& out);
    sighted sight(double power) const;
    double examine(const condition& state, verdict& known);
    void decide(verdict known, double statistic, findings& out);
    bool is_quiet(const sighted& known) const;
    void check_background();
    void report(bool usable, findings& out);

    const moment_layout d_layout;
    const cell_grid d_grid;
    const averaging d_memory;
    const double d_samples;
    const int d_report_lags;
    //! Matrices come averaged already.
    std::optional<averager> d_average;
    std::optional<offset_remover> d_offset; //!< for matrices that still hold one
    std::int64_t d_averaged = 0;
    std::int64_t d_stale = 0; //!< matrices to come that still hold another band
    timeline d_stream;
    profile_check d_profile;

    background d_fixed;
    bool d_level_known = false;
    std::optional<quiet_windows> d_quiet;
    std::int64_t d_quiet_from = 0; //!< the end of the first of those
    int d_revision = 0; //!< of the receiver model, that those were gathered under
    int d_unlike = 0;   //!< quiet windows in a row that differed from them

    spectrum_estimator d_spectrum;
    scan_statistic d_scan;
    std::optional<method_statistic> d_method;
    std::shared_ptr<const null_distribution> d_null;
    double d_threshold = 0;
    //! Of the statistic that tells which windows are quiet: the scan's, if the method's
    //! comes late.
    std::shared_ptr<const null_distribution> d_prompt_null;
    std::vector<verdict> d_waiting;

    event_book d_book;
    std::optional<band_watch> d_watch;
    std::optional<window_runs> d_runs;
    std::optional<lag_whitener> d_whitener;
    observation d_window;
    std::int64_t d_start = 0;
    bool d_spoiled = false;
    bool d_first = true; //!< no window of this band has been judged yet
};

} // namespace gr::covsense::kernel
