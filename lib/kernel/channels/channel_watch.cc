// SPDX-License-Identifier: GPL-3.0-or-later
#include "../covariance/framer.h"
#include "../events/event_tracker.h"
#include "../require.h"
#include "cell_events.h"

#include <gnuradio/covsense/kernel/channel_watch.h>
#include <gnuradio/covsense/kernel/welch.h>

#include <utility>

namespace gr::covsense::kernel {

namespace {

geometry shape_of(const channel_settings& settings)
{
    require(settings.subbands >= 2 && settings.subbands <= 4096,
            "subbands",
            settings.subbands,
            "must be 2 to 4096");
    geometry shape;
    shape.window = settings.window.value_or(256 * settings.subbands);
    require(shape.window >= 8 * settings.subbands,
            "window",
            shape.window,
            "must be at least 8 x subbands, ",
            8 * settings.subbands);
    shape.validate();
    return shape;
}

//! More bins keep strong neighbours further out, and fewer lose less at the window's
//! ends.
int bins_per_subband(std::int64_t samples)
{
    return samples >= 128 ? 16 : samples >= 48 ? 8 : samples >= 16 ? 4 : 2;
}

} // namespace

struct channel_watch::parts {
    parts(const channel_settings& settings, const geometry& shape)
        : window(shape.window),
          bins(bins_per_subband(window / settings.subbands), settings.subbands),
          frames(shape),
          stream(settings),
          spectrum(bins.size(), window),
          learner(
              settings.subbands, spectrum.variance(bins.rows()), spectrum.variance(1)),
          events(settings.subbands)
    {
    }

    void judge(const cfloat* samples, std::int64_t start, channel_findings& out);

    const std::int64_t window;
    Eigen::ArrayXXf bins; //!< (bin, subband)
    framer frames;
    kernel::timeline stream;
    welch spectrum;
    subband_learner learner;
    cell_events events;
    float threshold = 0; //!< on the surprise
    float last_power = HUGE_VALF;
};

void channel_watch::parts::judge(const cfloat* samples,
                                 std::int64_t start,
                                 channel_findings& out)
{
    const auto disturbance = stream.advance(start, start + window);
    if (disturbance.broken)
        events.close(out.events);
    if (disturbance.new_band)
        learner.forget();
    bool valid = !disturbance.spoiled && spectrum(samples, bins.data());
    if (valid) {
        // With an even number, the first subband straddles the two ends of the band.
        if (bins.cols() % 2 == 0)
            std::rotate(bins.data(),
                        bins.data() + bins.size() - bins.rows() / 2,
                        bins.data() + bins.size());
        // A sudden flood of power in every bin could be hiding anything.
        const float least = bins.colwise().mean().minCoeff();
        valid = least < 1000 * std::exchange(last_power, least);
    }
    if (valid)
        learner.update(bins);
    events.add(valid ? &learner : nullptr, start, start + window, stream, out.events);

    out.valid.push_back(valid);
    for (int k = 0; k < bins.cols(); ++k) {
        out.detected.push_back(valid && learner.surprise[k] > threshold);
        out.snr_db.push_back(
            valid ? decibels(learner.power[k] - learner.noise[k], learner.noise[k]) : 0);
        out.power.push_back(valid ? learner.power[k] / bins.cols() : 0);
    }
}

channel_watch::channel_watch(const channel_settings& settings)
    : d_parts(std::make_unique<parts>(settings, shape_of(settings)))
{
    set_pfa(settings.pfa);
}

channel_watch::~channel_watch() = default;

std::int64_t channel_watch::window() const { return d_parts->window; }

void channel_watch::set_pfa(double pfa)
{
    check_pfa(pfa);
    d_parts->threshold = -std::log(pfa);
}

timeline& channel_watch::timeline() { return d_parts->stream; }

std::int64_t channel_watch::position() const { return d_parts->frames.position(); }

std::int64_t channel_watch::windows_in(std::int64_t count) const
{
    return d_parts->frames.windows_in(count);
}

std::int64_t channel_watch::samples_for(std::int64_t windows) const
{
    return d_parts->frames.samples_for(windows);
}

void channel_watch::feed(const float* const* rows,
                         std::int64_t count,
                         channel_findings& out)
{
    d_parts->frames.feed(
        rows, count, [&](const float* const* window, std::int64_t start) {
            d_parts->judge(reinterpret_cast<const cfloat*>(window[0]), start, out);
        });
}

void channel_watch::finish(channel_findings& out) { d_parts->events.close(out.events); }

} // namespace gr::covsense::kernel
