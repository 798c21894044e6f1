// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../covariance/conditioner.h"
#include "../covariance/estimator.h"
#include "../receiver/frame_transform.h"
#include "helper_thread.h"

namespace gr::covsense::kernel {

//! From a window's samples to its moments, which needs nothing that went before.
class window_meter
{
public:
    window_meter(const moment_layout& layout, bool conditioned) : d_estimate(layout)
    {
        if (conditioned)
            d_clean.emplace(layout.shape);
    }

    condition operator()(const float* const* rows, moments& out)
    {
        condition state;
        d_estimate.measure(d_clean ? d_clean->run(rows, state) : rows, out);
        return state;
    }

private:
    std::optional<conditioner> d_clean;
    estimator d_estimate;
};

/*!
 * \brief Transforms a batch's frames and measures its windows in a second thread.
 *
 * That is the same arithmetic as the sensor's own, so no result depends on which does it.
 */
class lookahead final : public frame_supply
{
public:
    //! Samples of each channel: the fewest that are worth a thread's waking, and the most
    //! whose frames stay in cache.
    static constexpr std::int64_t least = 1 << 13;
    static std::int64_t most(const geometry& shape)
    {
        return std::max<std::int64_t>(least,
                                      (1 << 17) / power_of_two_from(shape.channels));
    }

    //! Of the next batch, which are worked on too, since the thread is slow to wake.
    static std::int64_t head_start(const geometry& shape) { return most(shape) / 8; }

    lookahead(const moment_layout& layout, bool conditioned);

    //! \p rows hold \p samples, until end(). Windows are measured from the one at \p
    //! window. What is done and not asked for is kept for the next batch.
    void
    begin(const float* const* rows, interval samples, std::optional<std::int64_t> window);
    void end() { d_helper.end(); }

    const raw_frame* frames_at(std::int64_t start) override;
    //! Swaps the window's moments into \p out, if they are ready.
    std::optional<condition> window_at(std::int64_t start, moments& out);

private:
    //! The frames or the windows.
    struct series {
        series(std::int64_t step, std::int64_t length, int places);
        int place_of(std::int64_t start) const { return int(start / step % held.size()); }
        //! Of the next one that has no job, if there is a place for it.
        std::int64_t next_end() const;

        const std::int64_t step, length;
        //! The first sample of the one that is ready in each place.
        std::vector<std::atomic<std::int64_t>> held;
        std::int64_t first = 0; //!< sample of this batch's first
        std::vector<int> jobs;
    };
    struct job {
        series* of;
        std::int64_t start;
    };

    void run(job each);
    bool ready(const series& of, std::int64_t start);

    const geometry d_shape;
    window_meter d_meter;
    frame_transform d_transform;
    std::vector<raw_frame> d_frames;
    std::vector<std::pair<moments, condition>> d_windows;

    std::vector<const float*> d_rows;
    std::int64_t d_start = 0;
    series d_frame_series, d_window_series;
    std::vector<job> d_jobs; //!< in the order in which the sensor needs them
    helper_thread d_helper;
};

} // namespace gr::covsense::kernel
