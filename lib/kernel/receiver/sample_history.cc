// SPDX-License-Identifier: GPL-3.0-or-later
#include "sample_history.h"

#include "../simd/cells.h"
#include "../simd/frames.h"
#include "frame_transform.h"

#include <numeric>
#include <set>

namespace gr::covsense::kernel {

namespace {
//! Samples over which the end of the stream is tapered.
constexpr int end_ramp = 16;
//! Values that a converter of four bits gives.
constexpr int few_values = 16;

//! Equal values at an end that chance does not give.
constexpr int rail_values = 4;

int distinct(std::vector<float> sorted)
{
    return int(std::unique(sorted.begin(), sorted.end()) - sorted.begin());
}
} // namespace

sample_history::sample_history(int channels, bool real)
    : d_real(real), d_channels(channels)
{
    for (channel& each : d_channels)
        each.ring.resize(capacity);
}

void sample_history::append(const float* const* rows,
                            std::int64_t skip,
                            std::int64_t count)
{
    while (count > 0) {
        const std::int64_t part = std::min(count, capacity - (d_end & (capacity - 1)));
        for (std::size_t c = 0; c < d_channels.size(); ++c)
            if (d_real)
                std::copy_n(rows[c] + skip, part, d_channels[c].at(d_end));
            else
                simd::copy(rows[c] + 2 * skip,
                           2 * part,
                           reinterpret_cast<float*>(d_channels[c].at(d_end)));
        d_end += part;
        skip += part;
        count -= part;
    }
}

void sample_history::prepare(std::int64_t count) const
{
    for (const channel& each : d_channels)
        prefetch(each.at(d_end), std::min(count, capacity - (d_end & (capacity - 1))));
}

fft& sample_history::transform(int size) const
{
    return d_transforms.try_emplace(size, size).first->second;
}

const Eigen::ArrayXf& sample_history::taper(int size, float tapered) const
{
    Eigen::ArrayXf& values = d_tapers[{ size, tapered }];
    if (!values.size())
        values = centring_taper(size, tapered);
    return values;
}

void sample_history::cut_out(const channel& source,
                             interval samples,
                             const float* window,
                             cfloat* out) const
{
    for (std::int64_t n = samples.start; n < samples.stop;) {
        const int part = int(std::min(samples.stop - n, capacity - (n & (capacity - 1))));
        const auto* values = reinterpret_cast<const float*>(source.at(n));
        simd::taper_frames(
            &values, 1, 2 * part, source.offset, window, reinterpret_cast<float*>(out));
        n += part;
        window += 2 * part;
        out += part;
    }
}

Eigen::Map<const Eigen::ArrayXcf> sample_history::spectrum(std::size_t index,
                                                           std::int64_t start,
                                                           int size,
                                                           float tapered) const
{
    const channel& source = d_channels[index];
    const float* const window = taper(size, tapered).data();
    fft& forward = transform(size);
    cfloat* const in = forward.in();
    const interval known = held();
    const int from = int(std::clamp<std::int64_t>(known.start - start, 0, size)),
              to = int(std::clamp<std::int64_t>(known.stop - start, from, size));
    cut_out(source, { start + from, start + to }, window + 2 * from, in + from);
    std::fill(in, in + from, 0.f);
    std::fill(in + to, in + size, 0.f);
    for (int n = 0; to - from < size && n < std::min(end_ramp, to - from); ++n) {
        const float ramp = std::pow(std::sin(pi / 2 * (n + 1) / (end_ramp + 1)), 2);
        in[from + n] *= from > 0 ? ramp : 1;
        in[to - 1 - n] *= to < size ? ramp : 1;
    }
    return { forward.run(), size };
}

cells sample_history::power(std::int64_t start, int size, float tapered) const
{
    cells mean(size);
    for (std::size_t c = 0; c < d_channels.size(); ++c)
        simd::mix_powers(spectrum(c, start, size, tapered).data(),
                         size,
                         d_channels[c].weight,
                         c > 0,
                         mean.data());
    return mean;
}

Eigen::ArrayXXf sample_history::powers(std::int64_t start, int size, int count) const
{
    constexpr int batch = 16;
    fft& forward = d_batches.try_emplace(size, size, batch).first->second;
    const float* const window = taper(size, 1).data();
    Eigen::ArrayXXf mean(size, count);
    for (int first = 0; first < count; first += batch)
        for (std::size_t c = 0; c < d_channels.size(); ++c) {
            const int frames = std::min(batch, count - first);
            for (int k = 0; k < frames; ++k) {
                const std::int64_t from = start + (first + k) * size;
                cut_out(d_channels[c],
                        { from, from + size },
                        window,
                        forward.in() + k * size);
            }
            simd::mix_powers(forward.run(),
                             frames * size,
                             d_channels[c].weight,
                             c > 0,
                             &mean(0, first));
        }
    return mean;
}

//! The first channel's in-phase values.
std::vector<float> sample_history::components(interval samples) const
{
    std::vector<float> values;
    for (std::int64_t n = std::max(samples.start, held().start);
         n < std::min(samples.stop, d_end);
         ++n)
        values.push_back(d_channels[0].at(n)->real());
    values.erase(std::remove_if(
                     values.begin(), values.end(), [](float v) { return std::isnan(v); }),
                 values.end());
    return values;
}

float sample_history::step(interval samples) const
{
    std::set<float> seen;
    for (const float value : components(samples))
        if (seen.insert(value); seen.size() > few_values)
            return 0;
    if (seen.size() < 2)
        return 0;
    std::vector<float> values(seen.begin(), seen.end());
    // What was blanked lies between two steps.
    std::adjacent_difference(values.begin(), values.end(), values.begin());
    return *std::max_element(values.begin() + 1 + (values.size() - 1) / 4,
                             values.end() - (values.size() - 1) / 4);
}

float sample_history::share_at_ends(interval samples) const
{
    const std::vector<float> values = components(samples);
    const Eigen::Map<const cells> all(values.data(), values.size());
    return values.empty()
               ? 0
               : (all == all.minCoeff() || all == all.maxCoeff()).cast<float>().mean();
}

// Any other distribution thins out towards its ends.
bool sample_history::clipped(interval samples) const
{
    std::vector<float> values = components(samples);
    const Eigen::Map<const cells> all(values.data(), values.size());
    if (values.empty() || (all == all.maxCoeff()).count() < rail_values)
        return false;
    std::sort(values.begin(), values.end());
    const auto piles_up = [](auto end, auto other_end) {
        const auto past = [&](auto from) {
            return std::find_if(from, other_end, [&](float v) { return v != *from; });
        };
        const auto second = past(end);
        return second - end >= rail_values + 2 * (past(second) - second);
    };
    return distinct(values) > few_values && piles_up(values.begin(), values.end()) &&
           piles_up(values.rbegin(), values.rend());
}

} // namespace gr::covsense::kernel
