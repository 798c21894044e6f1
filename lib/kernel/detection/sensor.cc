// SPDX-License-Identifier: GPL-3.0-or-later
#include "../covariance/framer.h"
#include "judge.h"
#include "lookahead.h"

#include <gnuradio/covsense/kernel/sensor.h>

namespace gr::covsense::kernel {

sensing::sensing(std::unique_ptr<judge> made) : d_judge(std::move(made)) {}

sensing::~sensing() = default;

void sensing::set_pfa(double pfa) { d_judge->set_pfa(pfa); }

timeline& sensing::timeline() { return d_judge->stream(); }

const geometry& sensing::shape() const { return d_judge->layout().shape; }

std::string sensing::complaint() const { return d_judge->complaint(); }

std::int64_t sensing::settled() const { return d_judge->settled(); }

std::vector<line> sensing::lines() const { return d_judge->lines(); }

std::vector<event> sensing::open_events() const { return d_judge->open_events(); }

void sensing::finish(findings& out) { d_judge->finish(out); }

struct sensor::parts {
    explicit parts(const judge& of)
        : frames(of.layout().shape), measure(of.layout(), of.expects_receiver())
    {
    }

    framer frames;
    window_meter measure;
    std::optional<lookahead> ahead;
    bool measuring = true; //!< the last batch needed some window's moments
};

sensor::sensor(const sensing_settings& settings, int report_lags)
    : sensing(std::make_unique<judge>(settings, std::nullopt, report_lags)),
      d_parts(std::make_unique<parts>(*d_judge))
{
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

std::int64_t sensor::samples_to_leave(std::int64_t count) const
{
    const std::int64_t head_start = lookahead::head_start(shape());
    return count >= head_start + 2 * lookahead::least ? head_start : 0;
}

void sensor::feed(const float* const* rows,
                  std::int64_t count,
                  findings& out,
                  interest wanted,
                  std::int64_t following)
{
    static const bool has_second_core = std::thread::hardware_concurrency() > 1;
    parts& p = *d_parts;
    if (!has_second_core || !d_judge->takes_frames() || count < lookahead::least)
        return feed_batch(rows, count, out, wanted, nullptr);
    if (!p.ahead)
        p.ahead.emplace(d_judge->layout(), d_judge->expects_receiver());
    std::vector<const float*> batch(rows, rows + shape().channels);
    const std::int64_t most = lookahead::most(shape()) - lookahead::head_start(shape());
    for (std::int64_t left = count; left > 0; left -= most) {
        const std::int64_t length = std::min(left, most);
        p.ahead->begin(batch.data(),
                       { position(),
                         position() + std::min(left + following,
                                               length + lookahead::head_start(shape())) },
                       std::exchange(p.measuring, false)
                           ? std::optional(p.frames.next_start())
                           : std::nullopt);
        // The helper must leave the caller's samples, even if a user's statistic throws.
        const std::unique_ptr<lookahead, void (*)(lookahead*)> ending(
            &*p.ahead, [](lookahead* ahead) { ahead->end(); });
        feed_batch(batch.data(), length, out, wanted, ending.get());
        for (const float*& row : batch)
            row += length * shape().floats_per_sample();
    }
}

void sensor::feed_batch(const float* const* rows,
                        std::int64_t count,
                        findings& out,
                        interest wanted,
                        lookahead* ahead)
{
    parts& p = *d_parts;
    p.frames.feed(rows, count, [&](const float* const* window, std::int64_t start) {
        if (!d_judge->advance(start, out))
            return d_judge->assess({}, out);
        d_judge->show(window, { start, start + shape().window }, out, ahead);
        if (d_judge->decide_unmeasured(wanted, out))
            return;
        p.measuring = true;
        moments& measured = d_judge->measured();
        const auto ready = ahead ? ahead->window_at(start, measured) : std::nullopt;
        d_judge->assess(ready ? *ready : p.measure(window, measured), out);
    });
    d_judge->flush(out);
}

void sensor::finish(findings& out)
{
    d_parts->ahead.reset(); // and its thread
    d_parts->frames.rest(
        [&](const float* const* rows, std::int64_t start, std::int64_t stop) {
            d_judge->show(rows, { start, timeline().unbroken_until(stop) }, out);
        });
    sensing::finish(out);
}

void sensor::skip(std::int64_t samples)
{
    timeline().mark_gap(position());
    d_parts->frames.skip(samples);
}

matrix_detector::matrix_detector(const sensing_settings& settings,
                                 std::int64_t first_sample)
    : sensing(std::make_unique<judge>(settings, first_sample)), d_position(first_sample)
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
    d_judge->flush(out);
}

} // namespace gr::covsense::kernel
