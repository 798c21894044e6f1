// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace gr::covsense::kernel {

//! A receiver's noise as lag sequences, which serve any window and number of lags.
struct COVSENSE_API noise_profile {
    //! Length of the pieces that a capture is measured in.
    static constexpr int piece = 16384;
    static constexpr int lags = 1024;

    int channels = 1;
    bool real = false;
    std::int64_t samples = 0; //!< per channel
    std::optional<double> sample_rate;
    std::optional<double> center_frequency;
    //! [channel][k]: the mean of x[n + k] conj(x[n]) over a zero-padded piece.
    std::vector<std::complex<float>> autocorrelation;
    //! [a][b][k]: the same of x_a[n + k] conj(x_b[n]), for k below cross_lags().
    std::vector<std::complex<float>> cross_correlation;

    int cross_lags() const { return lags / channels; }
    //! Throws std::invalid_argument unless the fields describe a noise process.
    void validate() const;
};

//! Averages pieces of noise into a profile.
class COVSENSE_API profile_meter
{
public:
    profile_meter(int channels, bool real);
    ~profile_meter();

    //! Adds noise_profile::piece samples of each row, unless they are bad samples.
    void add(const float* const* rows);
    noise_profile profile() const;

    int channels() const;
    bool real() const;
    std::int64_t samples() const;

private:
    struct parts;
    std::unique_ptr<parts> d_parts;
};

} // namespace gr::covsense::kernel
