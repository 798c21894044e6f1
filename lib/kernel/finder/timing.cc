// SPDX-License-Identifier: GPL-3.0-or-later
#include "timing.h"

namespace gr::covsense::kernel {

namespace {

using namespace constants;
//! The filter's transform, of which the middle three quarters are used.
constexpr int transform_size = 4096, skirt_samples = transform_size / 8;
//! Ratio under its level at which a signal's edge is put. A filter rings further down.
constexpr float edge_range = 20;

//! The power in a band over time, in units in which noise has a mean of 1.
struct envelope {
    cells power;
    int step;  //!< samples between values
    float dof; //!< independent values in each
};

envelope envelope_of(span band,
                     interval samples,
                     const std::vector<span>& others,
                     const sample_history& history,
                     const receiver_model& receiver)
{
    const cells& unit = receiver.unit();
    const int bins = int(unit.size()), zoom = transform_size / bins;
    cells gains(band.width());
    for (int k = 0; k < gains.size(); ++k) {
        const int f = (band.low + k) % bins;
        const bool taken = std::any_of(
            others.begin(), others.end(), [&](span other) { return other.holds(f); });
        gains[k] = taken ? 0 : 1 / std::sqrt(unit[f] * bins * receiver.power());
    }
    const float kept = (gains > 0).count();
    const int size =
        std::clamp(power_of_two_from(zoom * band.width()), 64, transform_size);
    const int step = transform_size / size, used = size * 3 / 4;
    envelope found{ cells::Zero(round_up(samples.length(), step) / step),
                    step,
                    kept * zoom / size };
    if (kept == 0)
        return found;

    Eigen::ArrayXcf part(zoom * band.width());
    for (int at = 0; at < found.power.size(); at += used)
        for (std::size_t c = 0; c < history.channel_count(); ++c) {
            const auto spectrum = history.spectrum(
                c, samples.start + at * step - skirt_samples, transform_size, 0.25f);
            for (int k = 0; k < part.size(); ++k)
                part[k] =
                    std::conj(spectrum[(zoom * band.low - zoom / 2 + k + transform_size) %
                                       transform_size]) *
                    gains[k / zoom];
            fft& inverse = history.transform(size);
            std::fill(std::copy(part.begin(), part.end(), inverse.in()),
                      inverse.in() + size,
                      0.f);
            const int count = std::min<int>(used, found.power.size() - at);
            // The taper keeps 27/32 of the energy.
            found.power.segment(at, count) +=
                Eigen::Map<const Eigen::ArrayXcf>(inverse.run() + size / 8, count)
                    .abs2() *
                (history.weight(c) * 27 / 32 / (kept * zoom));
        }
    return found;
}

//! The mean excess while it is on, which is the mean weighted by itself.
float level_when_on(const envelope& seen)
{
    const int length = std::clamp<int>(16 / seen.dof, 1, seen.power.size());
    const int blocks = int(seen.power.size()) / length;
    const Eigen::ArrayXd excess = seen.power.head(blocks * length)
                                      .reshaped(length, blocks)
                                      .colwise()
                                      .mean()
                                      .cast<double>() -
                                  1;
    const double mean = std::max(1e-3, excess.mean());
    return std::max(
        mean, (excess.square().mean() - (1 + 2 * mean) / (length * seen.dof)) / mean);
}

} // namespace

std::vector<pulse> pulses_of(const track& signal,
                             interval samples,
                             double pause,
                             const std::vector<span>& others,
                             const sample_history& history,
                             const receiver_model& receiver)
{
    samples = { std::max(samples.start, history.held().start),
                std::min(samples.stop, history.held().stop) };
    if (samples.length() <= 0)
        return {};
    // A strong narrow signal can afford a wider filter, which rings for less.
    const int wanted = int(std::min(64.f, signal.power() / 30));
    span band = signal.band;
    if (wanted > band.width())
        band = band.widened((wanted - band.width()) / 2)
                   .within({ 0, std::max(band.high, signal.grid.bins) });
    const envelope seen = envelope_of(band, samples, others, history, receiver);
    if (seen.dof == 0)
        return {};
    const float level = level_when_on(seen);
    const presence present(level, edge_range);

    std::vector<pulse> found;
    const int count = int(seen.power.size());
    const auto nats = [&](int k) { return seen.dof * present(seen.power[k] - 1); };
    // A pause is one only if it is convincing among all the places where one could be.
    const float certain_pause =
        (convincing + std::log(float(count))) / (seen.dof * -present(0));
    const int bridge =
        int(std::min<double>(count, std::max<double>(pause / seen.step, certain_pause)));
    float sum = 0, most = 0;
    for (int k = 0, from = 0, to = 0; k < count; ++k) {
        from = sum > 0 ? from : k;
        sum = std::max(0.f, sum + nats(k));
        if (sum > most) {
            most = sum;
            to = k + 1;
        }
        if (sum > 0 && k + 1 < count && k - to < bridge)
            continue;
        const interval on{ samples.start + from * seen.step,
                           std::min(samples.stop, samples.start + to * seen.step) };
        if (most > convincing ||
            (most > 0 && (from == 0 || to == count) && most > probable / 2)) {
            const double energy =
                (seen.power.segment(from, to - from) - 1).sum() * seen.step;
            if (!found.empty() &&
                on.start - found.back().samples.stop <= double(bridge) * seen.step)
                found.back() = { { found.back().samples.start, on.stop },
                                 found.back().energy + energy };
            else
                found.push_back({ on, energy });
        }
        // What followed the peak may hold the start of the next.
        k = most > 0 ? std::max(to, from + 1) - 1 : k;
        sum = most = 0;
    }
    return found;
}

} // namespace gr::covsense::kernel
