// SPDX-License-Identifier: GPL-3.0-or-later
#include "timing.h"

namespace gr::covsense::kernel {

namespace {

using namespace constants;
//! Bins from which a filter's ringing is short enough for a transform of half the size.
constexpr int wide_filter = 32;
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
    // The middle three quarters of each transform are used.
    const int bins = int(unit.size()), zoom = band.width() < wide_filter ? 4 : 2,
              transform_size = zoom * bins, skirt_samples = transform_size / 8;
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

    const cells fine_gains = gains.transpose().replicate(zoom, 1).reshaped();
    Eigen::ArrayXcf part(fine_gains.size());
    for (int at = 0; at < found.power.size(); at += used)
        for (std::size_t c = 0; c < history.channel_count(); ++c) {
            const auto spectrum = history.spectrum(
                c, samples.start + at * step - skirt_samples, transform_size, 0.25f);
            for (int k = 0; k < part.size(); ++k)
                part[k] = std::conj(spectrum[(zoom * band.low - zoom / 2 + k) &
                                             (transform_size - 1)]) *
                          fine_gains[k];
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

//! The runs of values in which a signal is \p present, across gaps of up to \p bridge.
std::vector<span> runs_of(const envelope& seen, const presence& present, int bridge)
{
    std::vector<span> found;
    const int count = int(seen.power.size());
    float sum = 0, most = 0;
    for (int k = 0, from = 0, to = 0; k < count; ++k) {
        from = sum > 0 ? from : k;
        sum = std::max(0.f, sum + seen.dof * present(seen.power[k] - 1));
        if (sum > most) {
            most = sum;
            to = k + 1;
        }
        if (sum > 0 && k + 1 < count && k - to < bridge)
            continue;
        if (most > convincing ||
            (most > 0 && (from == 0 || to == count) && most > probable / 2)) {
            if (!found.empty() && from - found.back().high <= bridge)
                found.back().high = to;
            else
                found.push_back({ from, to });
        }
        // What followed the peak may hold the start of the next.
        k = most > 0 ? std::max(to, from + 1) - 1 : k;
        sum = most = 0;
    }
    return found;
}

//! Adds to the \p strong runs the parts of the \p weak that are too long to be ringing.
std::vector<span>
with_weak_parts(std::vector<span> strong, const std::vector<span>& weak, int ringing)
{
    const std::size_t count = strong.size();
    std::size_t next = 0;
    for (const span whole : weak) {
        span kept = whole;
        while (next < count && strong[next].high <= whole.low)
            ++next;
        if (next < count && strong[next].low < whole.low + ringing)
            kept.low = strong[next].low;
        for (std::size_t k = next; k < count && strong[k].low < whole.high; ++k)
            kept.high =
                strong[k].high > whole.high - ringing ? strong[k].high : kept.high;
        if (kept.width() > ringing)
            strong.push_back(kept);
    }
    return united(std::move(strong));
}

} // namespace

std::vector<pulse> pulses_of(const track& signal,
                             interval samples,
                             double pause,
                             const company& others,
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
    const envelope seen = envelope_of(band, samples, others.beside, history, receiver);
    if (seen.dof == 0)
        return {};

    const float level = level_when_on(seen);
    const presence present(level, edge_range);
    const int count = int(seen.power.size());
    // A pause is one only if it is convincing among all the places where one could be.
    const float certain_pause =
        (convincing + std::log(float(count))) / (seen.dof * -present(0));
    const int bridge =
        int(std::min<double>(count, std::max<double>(pause / seen.step, certain_pause)));
    std::vector<span> runs = runs_of(seen, present, bridge);

    // Where its level steps, or a weaker signal overlaps it, the weak part is no pause.
    const float range = std::min(band_range, (1 + level) / (1 + 2 * others.beneath));
    const int ringing = std::max(bridge, instant * int(signal.grid.hop) / seen.step / 2);
    if (range > edge_range && !runs.empty() && count > 2 * ringing)
        runs =
            with_weak_parts(runs, runs_of(seen, presence(level, range), bridge), ringing);

    std::vector<pulse> found;
    for (const span on : runs)
        found.push_back({ { samples.start + on.low * seen.step,
                            std::min(samples.stop, samples.start + on.high * seen.step) },
                          (on.of(seen.power) - 1).sum() * seen.step });
    return found;
}

} // namespace gr::covsense::kernel
