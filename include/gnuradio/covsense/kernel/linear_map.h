// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <complex>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace gr::covsense::kernel {

/*!
 * \brief x = gain y + offset, for every sample of several rows.
 *
 * It starts by passing input k to output k. One thread may set() while another applies.
 */
class COVSENSE_API linear_map
{
public:
    linear_map(int inputs, int outputs, bool real);

    int inputs() const { return d_inputs; }
    int outputs() const { return d_outputs; }
    bool real() const { return d_real; }

    //! \p gain is outputs x inputs, row-major. What is refused changes nothing.
    void set(const std::vector<std::complex<double>>& gain,
             const std::vector<std::complex<double>>& offset);

    /*!
     * Maps \p count interleaved samples of each row, all with one gain. No output may
     * overlap an input. Returns how many times set() had been called for that gain.
     */
    std::uint64_t apply(const float* const* y, float* const* x, std::int64_t count) const;

private:
    struct weights {
        std::vector<std::complex<float>> gain, offset;
        std::uint64_t version = 0;
    };

    const int d_inputs, d_outputs;
    const bool d_real;
    mutable std::mutex d_mutex;
    std::shared_ptr<const weights> d_weights;
};

} // namespace gr::covsense::kernel
