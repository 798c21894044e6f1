// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <complex>
#include <cstdint>
#include <memory>

namespace gr::covsense::kernel {

/*!
 * \brief Welch's power spectrum of a stretch of samples, less their mean.
 *
 * Frames are Hann-tapered and overlap by at least half, spread evenly from end to end.
 * Bins ascend from -1/2, and white noise of unit power reads 1.
 */
class COVSENSE_API welch
{
public:
    //! \p bins is even, and at most \p length.
    welch(int bins, std::int64_t length);
    ~welch();

    //! Writes \p bins powers. Returns false if the samples are constant, not finite or
    //! huge.
    bool operator()(const std::complex<float>* samples, float* powers);

    //! The relative variance, in white noise, of the sum of this many adjacent bins.
    double variance(int bins) const;

    std::int64_t frames() const;
    //! The samples between frames, on average.
    double hop() const;

private:
    struct parts;
    std::unique_ptr<parts> d_parts;
};

} // namespace gr::covsense::kernel
