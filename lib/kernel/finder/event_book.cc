// SPDX-License-Identifier: GPL-3.0-or-later
#include "event_book.h"

namespace gr::covsense::kernel {

namespace {

//! The fewest adjacent values that hold this share of their sum.
span narrowest(const cells& values, float share)
{
    span best{ 0, int(values.size()) }, run;
    const double needed = share * values.sum();
    for (double sum = 0; run.high < values.size();)
        for (sum += values[run.high++]; run.width() > 0 && sum >= needed;
             sum -= values[run.low++])
            best = run.width() < best.width() ? run : best;
    return best;
}

//! Clipping products can join a wide signal, and must not move its band.
std::pair<float, float> own_band(const track& signal, const cells& unit)
{
    const auto [low, high] = signal.occupied(constants::occupied_share, &unit);
    if (!signal.clipped)
        return { low, high };
    // A hard limiter leaves 8 / pi^2 of the power in place, with the signal's own skirts.
    const cells power = signal.spectrum(&unit).max(0);
    const span core = narrowest(power, 0.7f);
    const float from = signal.footprint.low + core.low - 0.5f, to = from + core.width();
    const bool moved = std::abs(from + to - low - high) / 2 >
                       std::max<float>(core.width() / 4.f, signal.grid.line_width());
    if (!moved)
        return { low, high };
    // Products lie to one side, and its own skirts to both.
    const int reach = std::min<int>(core.low, power.size() - core.high);
    const cells skirts = 2 * power.segment(core.low - reach, reach)
                                 .reverse()
                                 .min(power.segment(core.high, reach));
    float spare = (1 - constants::occupied_share) * (core.of(power).sum() + skirts.sum());
    int kept = reach;
    while (kept > 0 && (spare -= skirts[kept - 1]) > 0)
        --kept;
    return { from - kept, to + kept };
}

} // namespace

event joined(const event& earlier, event later)
{
    const double low = std::min(earlier.frequency - earlier.bandwidth / 2,
                                later.frequency - later.bandwidth / 2),
                 high = std::max(earlier.frequency + earlier.bandwidth / 2,
                                 later.frequency + later.bandwidth / 2);
    const double first = earlier.stop - earlier.start, second = later.stop - later.start;
    const double ratio = std::pow(10, (earlier.snr_db - later.snr_db) / 10),
                 gain_db = decibels((first * ratio + second) / (first + second));
    later.snr_db += gain_db;
    later.level_dbfs += gain_db;
    later.band_snr_db += gain_db + decibels(later.bandwidth / (high - low));
    later.start = std::min(later.start, earlier.start);
    later.stop = std::max(later.stop, earlier.stop);
    later.frequency = (low + high) / 2;
    later.bandwidth = high - low;
    later.standing |= earlier.standing;
    later.clipped |= earlier.clipped;
    return later;
}

float decibels(double ratio)
{
    return 10 * std::log10(float(std::clamp(ratio, 1e-5, 1e12)));
}

void event_book::follow(const timeline& stream, std::int64_t sample)
{
    d_sample_rate = stream.sample_rate();
    d_tuning = stream.tuning();
    d_stamp.reset();
    if (const auto time = stream.time_of(sample))
        d_stamp = { sample, *time };
}

double event_book::frequency(double cycles) const
{
    return d_sample_rate ? cycles * *d_sample_rate + d_tuning.value_or(0) : cycles;
}

event event_book::describe(const track& signal,
                           interval samples,
                           double share,
                           const receiver_model& receiver)
{
    const frame_grid& grid = signal.grid;
    const cells& unit = receiver.unit();
    const auto [low, high] = own_band(signal, unit);
    // The frames widen every band as they do a tone's, and resolve nothing finer than
    // this.
    const float tone = 1.55f * grid.blur, resolved = 0.77f * grid.blur;
    const float width = std::sqrt(
        std::max(resolved * resolved, (high - low) * (high - low) - tone * tone));

    double power = 0, moment = 0, noise = 0;
    const cells floor = receiver.floor(), spectrum = signal.spectrum(&unit);
    for (int f = signal.footprint.low; f < signal.footprint.high; ++f) {
        const int bin = f % grid.bins;
        const float own = spectrum[f - signal.footprint.low];
        power += own;
        moment += own * f;
        noise +=
            std::clamp(std::min(f + 0.5f, high) - std::max(f - 0.5f, low), 0.f, 1.f) *
            floor[bin];
    }
    const double centre =
        high - low < 2 * tone && power > 0 ? moment / power : (low + high) / 2;
    noise *= width / std::max(1e-3f, high - low) / floor.sum();
    power *= share * signal.sums.frames * std::min(grid.hop, grid.length) /
             std::max<double>(1, samples.length()) *
             std::max(1.0, double(grid.hop) / grid.length);
    // Real samples hold each signal twice.
    const int copies = grid.real ? 2 : 1;

    event found;
    found.start = samples.start;
    found.stop = samples.stop;
    found.frequency = std::remainder(grid.frequency(centre), 1.0);
    found.bandwidth = std::clamp<double>(
        width / grid.bins, 1 / std::max<double>(1, samples.length()), 1);
    found.snr_db = decibels(copies * power);
    found.band_snr_db = decibels(power / std::max(1e-30, noise));
    found.level_dbfs =
        10 * std::log10(std::max(1e-5, copies * power) * signal.noise_power);
    found.standing = signal.standing;
    found.clipped = signal.clipped;
    found.gain_step = signal.was_gain;
    return signal.drifted ? joined(*signal.drifted, found) : found;
}

event event_book::in_units(event found) const
{
    found.frequency = frequency(found.frequency);
    found.bandwidth *= d_sample_rate.value_or(1);
    found.tuning = d_tuning;
    found.sample_rate = d_sample_rate;
    if (d_stamp)
        found.time = d_stamp->second + (found.start - d_stamp->first) / *d_sample_rate;
    return found;
}

std::uint64_t event_book::announce(event found, std::vector<event>& out)
{
    found.id = d_next_id++;
    d_announced[found.id] = found;
    out.push_back(in_units(found));
    return found.id;
}

std::uint64_t event_book::close(event found,
                                const std::vector<std::uint64_t>& ids,
                                std::vector<event>& out)
{
    found.id = ids.empty() ? announce(found, out) : ids[0];
    for (std::size_t k = 1; k < ids.size(); ++k)
        withdraw(ids[k], found.id, out);
    found.ended = true;
    d_announced.erase(found.id);
    out.push_back(in_units(found));
    return found.id;
}

void event_book::withdraw(std::uint64_t id,
                          std::optional<std::uint64_t> into,
                          std::vector<event>& out)
{
    event found = d_announced.at(id);
    d_announced.erase(id);
    found.ended = true;
    found.merged_into = into.value_or(id);
    out.push_back(in_units(found));
}

} // namespace gr::covsense::kernel
