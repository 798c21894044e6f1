// SPDX-License-Identifier: GPL-3.0-or-later
#include "cell_events.h"

#include "../events/event_tracker.h"

#include <utility>

namespace gr::covsense::kernel {

void cell_events::patch::add(const patch& other)
{
    start = std::min(start, other.start);
    stop = std::max(stop, other.stop);
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    power += other.power;
    noise += other.noise;
    standing |= other.standing;
}

cell_events::cell_events(int subbands) : d_subbands(subbands, { event_gate(1, subbands) })
{
}

void cell_events::add(const subband_learner* window,
                      std::int64_t start,
                      std::int64_t stop,
                      const timeline& stream,
                      std::vector<event>& out)
{
    using step = event_gate::step;
    for (int k = 0; k < int(d_subbands.size()); ++k) {
        subband& each = d_subbands[k];
        const step next = each.gate.next(window ? window->surprise[k] : 0);
        if (next == step::idle || next == step::restart || next == step::close)
            each.held = {};
        if (next == step::close)
            leave(each, out);
        if (next == step::idle || next == step::close || !window)
            continue;
        each.held.add({ start,
                        stop,
                        k,
                        k,
                        window->power[k],
                        window->noise[k],
                        window->standing[k] });
        if (next == step::hold)
            continue;
        if (!each.id)
            join(k, out);
        d_open[*each.id].cells.add(std::exchange(each.held, {}));
    }
    for (auto& [id, open] : d_open) {
        if (open.announced)
            continue;
        event& known = open.announced.emplace();
        known.id = id;
        open.first_start = open.cells.start;
        known.time = stream.time_of(open.cells.start);
        known.tuning = stream.tuning();
        open.rate = stream.sample_rate().value_or(1);
        open.offset = stream.sample_rate() ? known.tuning.value_or(0) : 0;
        out.push_back(describe(open, false));
    }
}

//! Joins a neighbour's event. One between two makes the younger part of the older.
void cell_events::join(int k, std::vector<event>& out)
{
    const auto id_at = [&](int at) {
        return at >= 0 && at < int(d_subbands.size())
                   ? d_subbands[at].id.value_or(d_next_id)
                   : d_next_id;
    };
    const std::uint64_t older = std::min(id_at(k - 1), id_at(k + 1)),
                        younger = std::max(id_at(k - 1), id_at(k + 1));
    open_event& joined = d_open[older];
    if (younger != older && younger != d_next_id) {
        const open_event absorbed = d_open.extract(younger).mapped();
        if (absorbed.announced) {
            out.push_back(describe(absorbed, true));
            out.back().merged_into = older;
        }
        for (int at = absorbed.cells.low; at <= absorbed.cells.high; ++at)
            if (d_subbands[at].id == younger)
                d_subbands[at].id = older;
        joined.cells.add(absorbed.cells);
        joined.open_subbands += absorbed.open_subbands;
    }
    d_next_id += older == d_next_id;
    d_subbands[k].id = older;
    ++joined.open_subbands;
}

void cell_events::leave(subband& each, std::vector<event>& out)
{
    const auto open = d_open.find(*std::exchange(each.id, std::nullopt));
    if (--open->second.open_subbands > 0)
        return;
    out.push_back(describe(open->second, true));
    d_open.erase(open);
}

void cell_events::close(std::vector<event>& out)
{
    for (subband& each : d_subbands) {
        if (each.id)
            leave(each, out);
        each.gate.reset();
        each.held = {};
    }
}

event cell_events::describe(const open_event& open, bool ended) const
{
    const patch& cells = open.cells;
    const int subbands = int(d_subbands.size());
    event found = open.announced.value_or(event{});
    found.ended = ended;
    // The start may have moved back since, as weaker subbands joined.
    if (found.time)
        *found.time += (cells.start - open.first_start) / open.rate;
    found.start = cells.start;
    found.stop = cells.stop;
    found.standing = cells.standing;
    found.snr_db = decibels(cells.power - cells.noise, cells.noise);
    found.frequency = open.offset + open.rate *
                                        ((cells.low + cells.high) / 2.0 - subbands / 2) /
                                        subbands;
    found.bandwidth = open.rate * (cells.high - cells.low + 1) / subbands;
    return found;
}

} // namespace gr::covsense::kernel
