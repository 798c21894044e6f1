// SPDX-License-Identifier: GPL-3.0-or-later
#include "averager.h"
#include "estimator.h"
#include "fold.h"
#include "framer.h"

#include <gnuradio/covsense/kernel/accumulator.h>

namespace gr::covsense::kernel {

struct accumulator::parts {
    explicit parts(const moment_layout& layout)
        : shape(layout.shape),
          frames(layout.shape),
          estimate(layout),
          average(layout.shape),
          window(layout)
    {
    }

    const geometry shape;
    framer frames;
    estimator estimate;
    averager average;
    moments window;
    cmatrix folded;
};

accumulator::accumulator(const geometry& shape)
{
    shape.validate();
    d_parts = std::make_unique<parts>(moment_layout{ shape, shape.matrix_lags() });
}

accumulator::~accumulator() = default;

std::int64_t accumulator::windows_in(std::int64_t count) const
{
    return d_parts->frames.windows_in(count);
}

std::int64_t accumulator::samples_for(std::int64_t windows) const
{
    return d_parts->frames.samples_for(windows);
}

void accumulator::feed(const float* const* rows, std::int64_t count, cfloat* matrices)
{
    parts& p = *d_parts;
    p.frames.feed(rows, count, [&](const float* const* window, std::int64_t) {
        p.estimate.measure(window, p.window);
        p.average(p.window);
        const cmatrix& result = fold(p.shape, p.window.matrix, p.folded);
        matrices = std::copy_n(result.data(), result.size(), matrices);
    });
}

} // namespace gr::covsense::kernel
