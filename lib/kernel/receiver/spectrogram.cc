// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectrogram.h"

#include "../simd/cells.h"

namespace gr::covsense::kernel {

namespace {

using namespace constants;
constexpr int half = frame_length / 2;
//! Powers that single precision has room to sum and to divide by.
constexpr float least_power = 1e-32f, most_power = 1e28f;

//! Of the half frame at \p start, which may wrap round the ring.
simd::run_power measure_half(const sample_history::channel& channel, std::int64_t start)
{
    if (channel.at(start + half - 1) > channel.at(start))
        return simd::measure_run(channel.at(start), half, channel.offset);
    std::array<cfloat, half> copy;
    for (int n = 0; n < half; ++n)
        copy[n] = *channel.at(start + n);
    return simd::measure_run(copy.data(), half, channel.offset);
}

} // namespace

void spectrogram::interrupt(bool new_band)
{
    d_continues = false;
    if (!new_band)
        return;
    d_balanced = false;
    d_step = d_halves = 0;
    std::fill(d_states.begin(), d_states.end(), state());
}

//! Drivers write zeros for lost samples. Noise under one ADC step is mostly zeros anyway.
bool spectrogram::fill_holes(sample_history::channel& channel, std::int64_t start)
{
    constexpr int block = 16;
    const auto zeros_in = [&](int from, int count) {
        int zeros = 0;
        for (int n = from; n < from + count; ++n)
            zeros += *channel.at(start + n) == 0.f;
        return zeros;
    };
    int empty = 0;
    for (int n = 0; n < half; n += block)
        empty += zeros_in(n, 1) && zeros_in(n, block) == block ? block : 0;
    if (empty == 0 || 2 * (zeros_in(0, half) - empty) > half - empty + 4 * block)
        return false;
    d_altered_to = start + half;
    for (int n = 0; n < half; ++n)
        if (*channel.at(start + n) == 0.f)
            *channel.at(start + n) = channel.offset;
    return true;
}

//! Returns the energy removed.
float spectrogram::blank_impulses(sample_history::channel& channel,
                                  std::int64_t start,
                                  float mean)
{
    const interval known{ std::max(d_samples.held().start, start - half), start + half };
    const auto around = [&](std::int64_t n, int reach) {
        return interval{ std::max(known.start, n - reach),
                         std::min(known.stop, n + reach) };
    };
    const auto power = [&](std::int64_t n) {
        return std::norm(*channel.at(n) - channel.offset);
    };
    const auto excess = [&](interval samples) {
        float sum = 0;
        for (std::int64_t n = samples.start; n < samples.stop; ++n)
            sum += power(n) - mean;
        return sum;
    };
    float removed = 0;
    for (std::int64_t n = start; n < known.stop; ++n) {
        if (power(n) <= impulse_power * mean)
            continue;
        // Two may come close together. A transponder's reply has more.
        const interval impulse = around(n + impulse_length / 4, impulse_length / 2),
                       neighbours = around(n, 3 * impulse_length);
        float second = 0;
        for (std::int64_t k = neighbours.start; k < neighbours.stop; ++k)
            if (const interval other = around(k + impulse_length / 4, impulse_length / 4);
                !other.meets(impulse) && power(k) > impulse_power * mean)
                second = std::max(
                    second, excess({ k - 1 < known.start ? k : k - 1, other.stop }));
        if (const float own = excess(impulse);
            own + second > 0.85f * excess(neighbours)) {
            removed += own;
            d_altered_to = known.stop;
            for (std::int64_t k = impulse.start; k < impulse.stop; ++k)
                *channel.at(k) = channel.offset;
            n = impulse.stop - 1;
        } else {
            n = impulse.stop + impulse_length;
        }
    }
    return removed;
}

frame_quality spectrogram::clean(std::size_t index, std::int64_t start)
{
    sample_history::channel& channel = d_samples.channels()[index];
    state& past = d_states[index];
    simd::run_power run = measure_half(channel, start);
    if (!(run.energy < most_power * half)) {
        for (int n = 0; n < half; ++n)
            if (!(std::norm(*channel.at(start + n)) < most_power))
                *channel.at(start + n) = channel.offset;
        d_altered_to = start + half;
        return frame_quality::bad;
    }
    if (d_conditioned && past.frames == 0) {
        channel.offset += run.sum / float(half);
        run = measure_half(channel, start);
    }
    if (fill_holes(channel, start))
        return frame_quality::holed;
    const float mean =
        std::max(std::min(run.energy / half, past.quiet), d_step * d_step / 2);
    if (d_conditioned && run.peak > impulse_power * mean &&
        blank_impulses(channel, start, mean) > 0)
        run = measure_half(channel, start);
    past.quiet = run.energy / half;
    // What is left of a constant is rounding error.
    const float varying = past.quiet - std::norm(run.sum / float(half));
    return varying > std::max(least_power, 1e-11f * std::norm(channel.offset))
               ? frame_quality::good
               : frame_quality::holed;
}

//! \p drift is the frame's mean less the offset, and \p rest the power beside it.
offset_state spectrogram::follow_offset(std::size_t index, cfloat drift, float rest)
{
    cfloat& offset = d_samples.channels()[index].offset;
    state& past = d_states[index];
    if (std::norm(drift) <=
        std::max(offset_tolerance * rest, std::norm(offset) / offset_tolerance)) {
        past.frames = std::min(past.frames + 1, offset_memory);
        // A strong signal must not drag it along.
        const float limit = past.frames > 1 ? offset_tolerance * past.settled : HUGE_VALF;
        offset +=
            drift *
            std::sqrt(std::min(1.f, limit / std::max(least_power, std::norm(drift)))) /
            float(past.frames);
        past.settled += (std::min(rest, 2 * past.settled + (past.frames == 1) * rest) -
                         past.settled) /
                        std::min(past.frames, review_frames);
        past.astray = 0;
        return std::norm(drift) > rest ? offset_state::moved : offset_state::steady;
    }
    // An offset jumps when the gain does, which shows once the jump has left the frame.
    // One that shrinks for good was a carrier.
    ++past.astray;
    const bool with_gain =
        past.astray == review_frames && std::abs(std::log(rest / past.settled)) > 0.4f;
    const bool shrank =
        past.astray >= batch_frames && 4 * std::norm(offset + drift) < std::norm(offset);
    if (!with_gain && !shrank)
        return offset_state::carrier;
    offset += drift;
    past = { 1, 0, rest, past.quiet };
    return offset_state::jumped;
}

//! Channels count equally, whatever their gains.
void spectrogram::balance_channels(std::int64_t start)
{
    auto& channels = d_samples.channels();
    Eigen::ArrayXd floors(channels.size());
    for (std::size_t c = 0; c < channels.size(); ++c)
        floors[c] = quantile_of(
            cells(d_samples.spectrum(c, start, frame_length, 1).abs2()), 0.5f);
    floors = floors.max(1e-6 * floors.maxCoeff()).max(least_power);
    for (std::size_t c = 0; c < channels.size(); ++c)
        channels[c].weight = floors.mean() / floors[c] / channels.size();
    d_balanced = true;
}

const raw_frame& spectrogram::transform(const sample_history::channel& channel,
                                        std::int64_t start)
{
    d_transform(channel.at(start), channel.at(start + half), d_raw);
    return d_raw;
}

frame_quality spectrogram::measure(std::int64_t start, float* power, frame_supply* ahead)
{
    const auto clean_all = [&](std::int64_t from) {
        if (d_conditioned && d_step == 0 && d_halves < horizon / half &&
            d_halves++ % review_frames == 0)
            d_step = d_samples.step({ from, from + half });
        frame_quality worst = frame_quality::good;
        for (std::size_t c = 0; c < d_states.size(); ++c)
            worst = std::max(worst, clean(c, from));
        return worst;
    };
    const frame_quality first = d_continues ? d_first_half : clean_all(start);
    d_first_half = clean_all(start + half);
    d_continues = true;
    const frame_quality quality = std::max(first, d_first_half);
    if (quality == frame_quality::bad)
        return quality;
    if (!d_balanced && quality == frame_quality::good)
        balance_channels(start);

    // A constant of 1 reads this much at 0 Hz, and a quarter of its power beside.
    const float dc_gain = std::sqrt(frame_length / 1.5f);
    d_offset = offset_state::steady;
    const raw_frame* const ready =
        ahead && d_altered_to <= start ? ahead->frames_at(start) : nullptr;
    std::array<float, 3> centre{};
    for (std::size_t c = 0; c < d_states.size(); ++c) {
        const sample_history::channel& channel = d_samples.channels()[c];
        const raw_frame& raw = ready ? ready[c] : transform(channel, start);
        const float rest = simd::mix_cells(raw.power.data(),
                                           frame_length,
                                           half - 2,
                                           half + 3,
                                           channel.weight,
                                           c > 0,
                                           power);
        const cfloat offset = channel.offset * dc_gain, drift = raw.centre[1] - offset;
        for (const int k : { 0, 1, 2 })
            centre[k] +=
                channel.weight * std::norm(k == 1 ? drift : raw.centre[k] + offset / 2.f);
        if (d_conditioned && quality == frame_quality::good)
            d_offset = std::max(d_offset,
                                follow_offset(c, drift / dc_gain, rest / frame_length));
    }
    std::copy(centre.begin(), centre.end(), power + half - 1);
    if (d_conditioned && d_offset != offset_state::carrier) {
        for (const int side : { half - 1, half + 1 })
            power[side] = std::max(0.f, power[side] - power[half] / 2);
        power[half] = (power[half - 1] + power[half + 1]) / 2;
    }
    return quality;
}

} // namespace gr::covsense::kernel
