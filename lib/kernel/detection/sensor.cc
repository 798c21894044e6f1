// SPDX-License-Identifier: GPL-3.0-or-later
#include "../covariance/estimator.h"
#include "../covariance/framer.h"
#include "judge.h"

#include <gnuradio/covsense/kernel/sensor.h>

namespace gr::covsense::kernel {

sensing::sensing(const sensing_settings& settings, bool from_matrices)
    : d_judge(std::make_unique<judge>(settings, from_matrices))
{
}

sensing::~sensing() = default;

void sensing::set_pfa(double pfa) { d_judge->set_pfa(pfa); }

timeline& sensing::timeline() { return d_judge->stream(); }

const geometry& sensing::shape() const { return d_judge->layout().shape; }

std::string sensing::complaint() const { return d_judge->complaint(); }

std::int64_t sensing::settled() const { return d_judge->settled(); }

void sensing::finish(findings& out) { d_judge->finish(out); }

struct sensor::parts {
    explicit parts(const moment_layout& layout) : frames(layout.shape), estimate(layout)
    {
    }

    framer frames;
    std::optional<conditioner> clean;
    estimator estimate;
};

sensor::sensor(const sensing_settings& settings)
    : sensing(settings, false), d_parts(std::make_unique<parts>(d_judge->layout()))
{
    if (d_judge->expects_receiver())
        d_parts->clean.emplace(d_judge->layout().shape);
}

sensor::~sensor() = default;

std::int64_t sensor::position() const { return d_parts->frames.position(); }

std::int64_t sensor::windows_in(std::int64_t count) const
{
    return d_parts->frames.windows_in(count);
}

std::int64_t sensor::samples_for(std::int64_t windows) const
{
    return d_parts->frames.samples_for(windows);
}

void sensor::feed(const float* const* rows, std::int64_t count, findings& out)
{
    parts& p = *d_parts;
    p.frames.feed(rows, count, [&](const float* const* window, std::int64_t start) {
        const auto disturbance = d_judge->advance(start, out);
        condition state;
        if (p.clean && (disturbance.new_band || disturbance.spoiled))
            p.clean->forget_offsets();
        if (!disturbance.spoiled)
            p.estimate.measure(p.clean ? p.clean->run(window, state) : window,
                               d_judge->measured());
        d_judge->assess(state, out);
    });
}

matrix_detector::matrix_detector(const sensing_settings& settings,
                                 std::int64_t first_sample)
    : sensing(settings, true), d_position(first_sample)
{
}

void matrix_detector::feed(const cfloat* matrices, std::int64_t count, findings& out)
{
    const moment_layout& layout = d_judge->layout();
    const std::int64_t entries = layout.shape.matrix_size() * layout.shape.matrix_size();
    for (std::int64_t k = 0; k < count; ++k, d_position += layout.shape.step()) {
        d_judge->advance(d_position, out);
        d_judge->measured().read_matrix(layout, matrices + k * entries);
        d_judge->assess({}, out);
    }
}

} // namespace gr::covsense::kernel
