// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"

#include <gnuradio/covsense/kernel/geometry.h>

#include <algorithm>

namespace gr::covsense::kernel {

void geometry::validate() const
{
    require(channels >= 1 && channels <= max_channels,
            "channels",
            channels,
            "must be 1 to ",
            max_channels);
    require(window >= 1 && window <= max_window_samples / channels,
            "window",
            window,
            "must be 1 to ",
            max_window_samples / channels,
            " samples with channels=",
            channels);
    require(matrix_lags() >= 1 && matrix_lags() <= window,
            "lags",
            matrix_lags(),
            "must be 1 to the window, ",
            window);
    require(matrix_lags() <= max_matrix_size / channels,
            "lags",
            matrix_lags(),
            "channels x lags must be at most ",
            max_matrix_size);
    require(smoothing == 1 ||
                (smoothing > 1 && smoothing < channels && matrix_lags() == 1),
            "smoothing",
            smoothing,
            "must be 1, or with lags=1 up to one less than the channels");
    const std::int64_t shortest_hop = (window + 1023) / 1024;
    require(step() >= shortest_hop && step() <= window,
            "hop",
            step(),
            "must be ",
            shortest_hop,
            " to the window, ",
            window);
    require(forgetting >= 0 && forgetting <= 0.9999,
            "forgetting",
            forgetting,
            "must be 0 to 0.9999");
    const int most_segments =
        std::min(10000, (1 << 26) / (matrix_size() * matrix_size() + channels * 1024));
    require(segments >= 1 && segments <= most_segments,
            "segments",
            segments,
            "must be 1 to ",
            most_segments,
            " at this matrix size");
    require(segments == 1 || forgetting == 0,
            "segments",
            segments,
            "must be 1 with forgetting");
}

int geometry::matrix_lags() const
{
    if (smoothing > 1)
        return lags.value_or(1);
    return lags.value_or(int(
        std::max<std::int64_t>(1, std::min<std::int64_t>(16, window / 8) / channels)));
}

} // namespace gr::covsense::kernel
