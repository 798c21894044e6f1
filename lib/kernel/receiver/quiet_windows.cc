// SPDX-License-Identifier: GPL-3.0-or-later
#include "quiet_windows.h"

namespace gr::covsense::kernel {

namespace {
//! Independent windows in the mean, and those between updates of what follows from it
//! while it fills.
constexpr int memory = 256, stride = 32;
} // namespace

quiet_windows::quiet_windows(const moment_layout& layout, double fresh)
    : d_layout(layout),
      d_fresh(fresh),
      d_noise(layout, cell_grid(layout.spectrum_lags, layout.shape.real))
{
}

void quiet_windows::add(const observation& window)
{
    ++d_count;
    const float weight = std::max(1.f / d_count, d_fresh / memory), keep = 1 - weight;
    d_noise.spectrum = keep * d_noise.spectrum + weight * window.spectrum;
    floats_of(d_noise.matrix) = keep * floats_of(d_noise.matrix) +
                                weight / window.power * floats_of(window.measured.matrix);
    d_noise.power = keep * d_noise.power + weight * window.power;
    d_squared_weights =
        keep * keep * d_squared_weights + weight * weight * window.variance;
    if (d_count <= stride || d_count % (d_count > memory ? memory / 2 : stride) == 0) {
        d_noise.variance = std::min(window.variance, d_squared_weights / d_fresh);
        d_noise.derive(d_layout);
    }
}

} // namespace gr::covsense::kernel
