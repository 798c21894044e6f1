// SPDX-License-Identifier: GPL-3.0-or-later
#include "event_tracker.h"

#include "../spectrum/describe.h"

namespace gr::covsense::kernel {

float decibels(double signal_power, double noise_power)
{
    return 10 * std::log10(float(std::clamp(signal_power / noise_power, 1e-5, 1e12)));
}

void event_tracker::sums::clear()
{
    if (valid > 0)
        spectrum = noise = Eigen::ArrayXd::Zero(noise.size());
    windows = valid = 0;
    signal_power = noise_power = 0;
    standing = false;
}

void event_tracker::sums::add(const sighting& window)
{
    if (windows++ == 0)
        start = window.start;
    stop = window.stop;
    if (!window.spectrum)
        return;
    ++valid;
    standing |= window.standing;
    signal_power += window.signal_power;
    noise_power += window.noise_power;
    spectrum += window.spectrum->cast<double>() * window.spectrum_scale;
    noise += window.noise_shape->cast<double>() * window.noise_scale;
    reference_variance = window.reference_variance;
}

void event_tracker::sums::add(const sums& later)
{
    if (windows == 0)
        start = later.start;
    stop = later.stop;
    windows += later.windows;
    valid += later.valid;
    standing |= later.standing;
    signal_power += later.signal_power;
    noise_power += later.noise_power;
    spectrum += later.spectrum;
    noise += later.noise;
    reference_variance = later.reference_variance;
}

event_tracker::event_tracker(const cell_grid& grid, double samples, double fresh)
    : d_grid(grid), d_fresh(fresh), d_scan(grid, samples), d_gate(fresh)
{
    d_held.spectrum = d_held.noise = Eigen::ArrayXd::Zero(grid.size());
    d_event = d_held;
}

void event_tracker::add(const sighting& window,
                        const timeline& stream,
                        std::vector<event>& out)
{
    using step = event_gate::step;
    const step next = d_gate.next(window.surprise);
    if (next == step::close)
        out.push_back(describe(true));
    if (next == step::idle || next == step::restart || next == step::close)
        d_held.clear();
    if (next == step::idle || next == step::close)
        return;
    d_held.add(window);
    if (next == step::hold)
        return;
    if (next != step::extend)
        d_event.clear();
    d_event.add(d_held);
    d_held.clear();
    if (next != step::extend) {
        d_opened.id = d_next_id++;
        d_opened.time = stream.time_of(d_event.start);
        d_opened.tuning = stream.tuning();
        d_sample_rate = stream.sample_rate();
        out.push_back(describe(false));
    }
}

void event_tracker::close(std::vector<event>& out)
{
    if (d_gate.is_open())
        out.push_back(describe(true));
    d_gate.reset();
    d_held.clear();
}

event event_tracker::describe(bool ended)
{
    event found = d_opened;
    found.ended = ended;
    found.start = d_event.start;
    found.stop = d_event.stop;
    found.standing = d_event.standing;
    found.snr_db = decibels(d_event.signal_power, d_event.noise_power);

    const double scale = 1 / d_event.spectrum.mean();
    const scatter spread{ float(1 / std::max(1.0, d_event.valid * d_fresh)),
                          d_event.reference_variance };
    const extent band = signal_extent((d_event.spectrum * scale).cast<float>(),
                                      (d_event.noise * scale).cast<float>(),
                                      d_grid,
                                      d_scan,
                                      spread);
    // No band is reported narrower than the event is long enough to show.
    const double width = std::max(band.width, 1.0 / (found.stop - found.start));
    found.frequency = d_sample_rate
                          ? band.centre * *d_sample_rate + found.tuning.value_or(0)
                          : band.centre;
    found.bandwidth = width * d_sample_rate.value_or(1);
    return found;
}

} // namespace gr::covsense::kernel
