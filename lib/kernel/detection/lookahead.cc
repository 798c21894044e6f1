// SPDX-License-Identifier: GPL-3.0-or-later
#include "lookahead.h"

namespace gr::covsense::kernel {

namespace {

using constants::frame_length;
constexpr int frame_hop = frame_length / 2;
//! Entries of the matrices that wait.
constexpr int most_entries = 1 << 20;

int most_frames(const geometry& shape) { return lookahead::most(shape) / frame_hop; }

int most_windows(const moment_layout& layout)
{
    return std::min<std::int64_t>(
        { lookahead::most(layout.shape) / layout.shape.step(),
          4 * most_frames(layout.shape),
          most_entries / (layout.matrix_size() * layout.matrix_size()) });
}

} // namespace

lookahead::series::series(std::int64_t step, std::int64_t length, int places)
    : step(step), length(length), held(places)
{
    std::fill(held.begin(), held.end(), -1);
}

std::int64_t lookahead::series::next_end() const
{
    return jobs.size() < held.size() ? first + std::int64_t(jobs.size()) * step + length
                                     : INT64_MAX;
}

lookahead::lookahead(const moment_layout& layout, bool conditioned)
    : d_shape(layout.shape),
      d_meter(layout, conditioned),
      d_frames(d_shape.real ? 0 : most_frames(d_shape) * d_shape.channels),
      d_windows(most_windows(layout), { moments(layout), {} }),
      d_frame_series(frame_hop, frame_length, d_frames.size() / d_shape.channels),
      d_window_series(d_shape.step(), d_shape.window, d_windows.size()),
      d_helper([this](int job) { run(d_jobs[job]); })
{
}

void lookahead::begin(const float* const* rows,
                      interval samples,
                      std::optional<std::int64_t> window)
{
    d_rows.assign(rows, rows + d_shape.channels);
    d_start = samples.start;
    d_jobs.clear();
    d_frame_series.jobs.clear();
    d_window_series.jobs.clear();
    d_frame_series.first = round_up(samples.start, frame_hop);
    d_window_series.first = window.value_or(samples.stop);
    // One that began in an earlier batch is not in these rows.
    d_window_series.first += round_up(
        std::max<std::int64_t>(0, samples.start - d_window_series.first), d_shape.step());

    while (true) {
        series& next = d_frame_series.next_end() <= d_window_series.next_end()
                           ? d_frame_series
                           : d_window_series;
        if (next.next_end() > samples.stop)
            break;
        d_jobs.push_back({ &next, next.next_end() - next.length });
        next.jobs.push_back(int(d_jobs.size()) - 1);
    }
    d_helper.begin(int(d_jobs.size()));
}

void lookahead::run(job each)
{
    const int place = each.of->place_of(each.start);
    if (each.of->held[place].load(std::memory_order_relaxed) == each.start)
        return;
    std::array<const float*, max_channels> rows;
    for (int c = 0; c < d_shape.channels; ++c)
        rows[c] = d_rows[c] + (each.start - d_start) * d_shape.floats_per_sample();
    if (each.of == &d_window_series)
        d_windows[place].second = d_meter(rows.data(), d_windows[place].first);
    else
        for (int c = 0; c < d_shape.channels; ++c) {
            const auto* const samples = reinterpret_cast<const cfloat*>(rows[c]);
            d_transform(
                samples, samples + frame_hop, d_frames[place * d_shape.channels + c]);
        }
    each.of->held[place].store(each.start, std::memory_order_release);
}

bool lookahead::ready(const series& of, std::int64_t start)
{
    const std::int64_t index = (start - of.first) / of.step;
    if (start < of.first || index >= std::int64_t(of.jobs.size()))
        return false;
    d_helper.reach(of.jobs[index]);
    return of.held[of.place_of(start)].load(std::memory_order_acquire) == start;
}

const raw_frame* lookahead::frames_at(std::int64_t start)
{
    return ready(d_frame_series, start)
               ? &d_frames[d_frame_series.place_of(start) * d_shape.channels]
               : nullptr;
}

std::optional<condition> lookahead::window_at(std::int64_t start, moments& out)
{
    if (!ready(d_window_series, start))
        return {};
    auto& [measured, state] = d_windows[d_window_series.place_of(start)];
    std::swap(out, measured);
    return state;
}

} // namespace gr::covsense::kernel
