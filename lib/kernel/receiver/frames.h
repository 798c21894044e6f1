// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../constants.h"
#include "../simd/cells.h"
#include "../simd/order.h"
#include "../simd/tracks.h"
#include "../types.h"

#include <algorithm>
#include <array>
#include <vector>

//! The spectrogram that the receiver model and the finder share.
namespace gr::covsense::kernel {

using flags = Eigen::Array<bool, Eigen::Dynamic, 1>;

//! Calls \p visit with each run of bins in which \p inside holds.
template <class Mask, class Visit>
void each_run(const Mask& inside, Visit visit)
{
    for (int low = 0, high = 0; low < inside.size(); low = high + 1) {
        for (high = low; high < inside.size() && inside[high];)
            ++high;
        if (high > low)
            visit(span{ low, high });
    }
}

//! In order, with those that touch made one.
inline std::vector<span> united(std::vector<span> runs)
{
    std::sort(runs.begin(), runs.end(), [](span a, span b) { return a.low < b.low; });
    std::vector<span> apart;
    for (const span each : runs)
        if (!apart.empty() && each.low <= apart.back().high)
            apart.back() = apart.back().joined(each);
        else
            apart.push_back(each);
    return apart;
}

//! The samples [start, stop).
struct interval {
    std::int64_t start = 0, stop = 0;

    std::int64_t length() const { return stop - start; }
    bool meets(interval other) const { return start < other.stop && other.start < stop; }
};

//! Bins ascend from -1/2, and white noise of unit power reads 1 in each.
struct frame_grid {
    int bins = constants::frame_length;
    std::int64_t hop = constants::frame_length / 2, length = constants::frame_length;
    //! Independent values behind one bin of one frame.
    float looks = 1;
    //! How many adjacent bins, and frames, hold one more. These are Hann's.
    float blur = 1.944f, smear = 1.086f;
    //! The lower half mirrors the upper.
    bool real = false;
    //! Frames are transforms of samples, and not spectra of covariances, which keep DC.
    bool of_samples = true;
    bool keeps_offset = false; //!< the DC offset shows as a line
    //! The first sample of frame 0.
    std::int64_t origin = 0;

    int dc() const { return bins / 2; }
    span usable() const { return { real ? dc() : 0, bins }; }
    double frequency(double bin) const { return (bin - dc()) / bins; }
    bool near_dc(float bin) const
    {
        return std::abs(frequency(bin)) < constants::offset_zone;
    }
    //! The odd number of bins, at least \p least, in this share of the band.
    int bins_in(double share, int least = 1) const
    {
        return std::max(least, int(share * bins)) | 1;
    }
    //! The odd number of bins that a tone spans.
    int line_width() const { return int(2.5f * blur) | 1; }
    //! The horizon in frames.
    int horizon() const
    {
        return power_of_two_from(
            std::clamp<std::int64_t>(constants::horizon / hop, 16, 256));
    }

    //! The samples that these frames stand for.
    interval samples(std::int64_t first, std::int64_t last) const
    {
        const std::int64_t inset = origin + std::max<std::int64_t>(0, length - hop) / 2;
        return { first * hop + inset, last * hop + std::min(hop, length) + inset };
    }
    //! Independent values in a box.
    float dof(float frames, float width) const
    {
        return looks * frames / (smear - (smear - 1) / frames) * width * width /
               (blur * width - blur + 1);
    }
};

//! The mean of \p dof exponential values of mean 1 at \p z standard normals from its
//! median, by Wilson and Hilferty's cube.
inline float gamma_quantile(float dof, float z)
{
    const float root = std::max(0.25f, 1 - 1 / (9 * dof) + z / (3 * std::sqrt(dof)));
    return root * root * root;
}

//! How far the noise may exceed the receiver model.
struct leeway {
    float margin = 0;                        //!< a share, anywhere
    float flutter = constants::gain_flutter; //!< a ratio, everywhere at once
};

enum class frame_quality {
    good,
    holed, //!< samples were lost or silent, so it shows signals but not the floor
    bad,
};

//! What the mean of a frame's samples did. A later value outranks an earlier.
enum class offset_state {
    steady,
    moved,   //!< by more than noise does, but no more than an offset may
    carrier, //!< by more than that
    jumped,  //!< but that turned out to be the offset after all
};

//! Asks for memory that is soon to be written, and has long left the cache.
template <class Value>
void prefetch(const Value* first, std::int64_t count)
{
    for (std::int64_t at = 0; at < count; at += 64 / sizeof(Value))
        __builtin_prefetch(first + at, 1);
}

//! The latest frames, by their index.
class frame_ring
{
public:
    explicit frame_ring(const frame_grid& grid)
        : d_bins(grid.bins),
          d_values(grid.bins + padding, 2 * grid.horizon()),
          d_quality(2 * grid.horizon(), frame_quality::bad)
    {
    }

    int capacity() const { return int(d_values.cols()); }
    auto operator[](std::int64_t frame) { return d_values.col(slot(frame)).head(d_bins); }
    auto operator[](std::int64_t frame) const
    {
        return d_values.col(slot(frame)).head(d_bins);
    }
    void prepare(std::int64_t frame) const
    {
        prefetch(&d_values(0, slot(frame)), d_bins);
    }
    frame_quality& quality(std::int64_t frame) { return d_quality[slot(frame)]; }
    frame_quality quality(std::int64_t frame) const { return d_quality[slot(frame)]; }

private:
    int slot(std::int64_t frame) const { return int(frame & (capacity() - 1)); }

    //! A cache line, so that one bin of many frames does not fall in one set of the
    //! cache.
    static constexpr int padding = 16;

    int d_bins;
    Eigen::ArrayXXf d_values;
    std::vector<frame_quality> d_quality;
};

//! The value that this share of \p values lies under.
template <class Values>
float quantile_of(const Values& values, float share)
{
    const int count = int(values.size());
    return simd::nth_smallest(values.data(), count, int(share * (count - 1) + 0.5f));
}

//! One value for each of the parts of the band whose median is the gain.
using part_values = std::array<float, constants::gain_bands>;

//! The first \p count in order.
inline part_values ascending(part_values values, int count)
{
    static_assert(constants::gain_bands == 16);
    std::fill(values.begin() + count, values.end(), HUGE_VALF);
    simd::sort_sixteen(values.data());
    return values;
}

//! The mean that this share of the parts of \p bins lies under, or 1 if \p counts none.
template <class Counts>
float level_of_parts(const float* frame, span bins, float share, Counts counts)
{
    const int width = std::max(1, bins.width() / constants::gain_bands);
    part_values sums;
    int count = 0;
    for (int low = bins.low; low < bins.high; low += width)
        if (counts(low + width / 2))
            sums[count++] = simd::sum_over({ low, low + width }, frame);
    return count ? ascending(sums, count)[int(share * (count - 1) + 0.5f)] / width : 1;
}

} // namespace gr::covsense::kernel
