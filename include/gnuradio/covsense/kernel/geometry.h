// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <cstdint>
#include <optional>

namespace gr::covsense::kernel {

constexpr int max_channels = 64;
constexpr int max_matrix_size = 1024;
constexpr std::int64_t max_window_samples = 1 << 28; //!< over all channels

//! How a stream is cut into windows, and a window into snapshots.
struct COVSENSE_API geometry {
    int channels = 1;
    //! Consecutive samples of each channel in a snapshot. Unset: chosen for the window.
    std::optional<int> lags;
    //! Samples per channel behind each result.
    std::int64_t window = 1024;
    //! Samples between the starts of windows. Unset: the window, so that none overlap.
    std::optional<std::int64_t> hop;
    //! Each result is a mean in which a window counts forgetting^age.
    double forgetting = 0;
    //! Or it is the plain mean of this many of the last windows.
    int segments = 1;
    //! Each window's mean is subtracted first.
    bool remove_dc = false;
    //! For a uniform line array: average with the matrix reversed and conjugated.
    bool forward_backward = false;
    //! Likewise: average this many overlapping subarrays, which shrinks the matrix.
    int smoothing = 1;
    //! Samples are float, not complex float.
    bool real = false;

    //! Throws std::invalid_argument, naming the field that is out of range.
    void validate() const;

    //! The lags of a covariance matrix, whether set or chosen.
    int matrix_lags() const;
    int matrix_size() const { return channels * matrix_lags() - (smoothing - 1); }
    std::int64_t snapshots() const { return window - matrix_lags() + 1; }
    std::int64_t step() const { return hop.value_or(window); }
    int floats_per_sample() const { return real ? 1 : 2; }
};

} // namespace gr::covsense::kernel
