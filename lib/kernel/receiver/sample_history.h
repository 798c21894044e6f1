// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../algebra/fft.h"
#include "frames.h"

#include <map>

namespace gr::covsense::kernel {

//! The latest samples of each channel, and closer looks at them than frames give.
class sample_history
{
public:
    static constexpr std::int64_t capacity = 2 * constants::horizon;

    //! What is known of a channel, which every look allows for.
    struct channel {
        Eigen::ArrayXcf ring;
        cfloat offset = 0;
        float weight = 1; //!< of its power in the mean over channels

        cfloat* at(std::int64_t sample) { return &ring[sample & (capacity - 1)]; }
        const cfloat* at(std::int64_t sample) const
        {
            return &ring[sample & (capacity - 1)];
        }
    };

    sample_history(int channels, bool real);

    //! Forgets all samples. The next one has the index \p sample.
    void restart(std::int64_t sample) { d_first = d_end = sample; }
    //! Takes \p count samples from each row, after the first \p skip.
    void append(const float* const* rows, std::int64_t skip, std::int64_t count);
    //! Prefetches the place of the next \p count.
    void prepare(std::int64_t count) const;
    interval held() const { return { std::max(d_first, d_end - capacity), d_end }; }
    std::vector<channel>& channels() { return d_channels; }
    std::size_t channel_count() const { return d_channels.size(); }
    float weight(std::size_t index) const { return d_channels[index].weight; }

    /*!
     * The spectrum, from -1/2 upward, of \p size samples of a channel, less its offset.
     * A share \p tapered of them is tapered, and so is the end of what is held. The next
     * call overwrites the result.
     */
    Eigen::Map<const Eigen::ArrayXcf>
    spectrum(std::size_t channel, std::int64_t start, int size, float tapered) const;
    //! Its power, as a mean over channels in which white noise of unit power reads 1.
    cells power(std::int64_t start, int size, float tapered) const;
    //! The same for \p count tapered frames that follow each other, one in each column.
    Eigen::ArrayXXf powers(std::int64_t start, int size, int count) const;
    //! The forward transform of this size, for whoever needs one meanwhile.
    fft& transform(int size) const;

    //! Whether many of these samples lie at a converter's rails.
    bool clipped(interval samples) const;
    //! The share of their values that are the highest or the lowest.
    float share_at_ends(interval samples) const;
    //! The converter's step, if they take so few values that it shapes them, and else 0.
    float step(interval samples) const;

private:
    const Eigen::ArrayXf& taper(int size, float tapered) const;
    //! Writes the samples, less the offset and times \p window, which has two values for
    //! each.
    void cut_out(const channel& source,
                 interval samples,
                 const float* window,
                 cfloat* out) const;
    std::vector<float> components(interval samples) const;

    const bool d_real;
    std::vector<channel> d_channels;
    std::int64_t d_first = 0, d_end = 0;
    mutable std::map<int, fft> d_transforms, d_batches;
    mutable std::map<std::pair<int, float>, Eigen::ArrayXf> d_tapers;
};

} // namespace gr::covsense::kernel
