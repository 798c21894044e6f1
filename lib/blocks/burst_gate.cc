// SPDX-License-Identifier: GPL-3.0-or-later
#include "../kernel/require.h"
#include "event_block.h"

#include <gnuradio/covsense/burst_gate.h>
#include <gnuradio/covsense/kernel/sensor.h>

#include <deque>

namespace gr::covsense {

namespace {

class burst_gate_impl : public burst_gate, public event_block
{
public:
    burst_gate_impl(const kernel::sensing_settings& settings,
                    bool bursts_only,
                    std::int64_t margin)
        : gr::block("burst_gate", sample_inputs(settings), sample_inputs(settings)),
          d_kernel(settings),
          d_floats(settings.floats_per_sample()),
          d_bursts_only(bursts_only),
          d_margin(margin)
    {
        want_large_buffers();
        set_min_output_buffer(0, 65536);
    }

    bool start() override
    {
        d_ended = false;
        return true;
    }

private:
    static constexpr std::int64_t unknown = INT64_MAX;

    struct burst {
        std::int64_t start, stop; //!< stop is the sample that carries the closing tags
        std::optional<double> time;
        bool begun = false;
    };

    kernel::timeline* timeline() override { return &d_kernel.timeline(); }
    std::int64_t position() const override { return d_kernel.position(); }
    void apply_pfa(double pfa) override { d_kernel.set_pfa(pfa); }
    bool has_output_waiting() const override { return d_next < releasable(); }

    int process(const float* const* rows,
                std::int64_t& count,
                int room,
                gr_vector_void_star& output) override
    {
        // New samples wait until the old have left, so that a slow reader holds up the
        // writer.
        if (has_output_waiting())
            count = 0;
        for (gr::tag_t& tag : incoming_tags(count)) {
            tag.offset += position();
            follow_tag(tag.key, tag.value, tag.offset);
            d_tags.push_back(tag);
        }
        forget_released();
        d_samples.insert(d_samples.end(), rows[0], rows[0] + count * d_floats);
        d_kernel.feed(rows, count, d_found);
        take_events();
        complain(d_kernel.complaint());
        return release(static_cast<float*>(output[0]), room);
    }

    void drain() override
    {
        d_kernel.finish(d_found);
        take_events();
        d_ended = true;
        // The closing tags need a sample to sit on.
        for (burst& each : d_bursts)
            each.stop = std::min(each.stop, position() - 1);
    }

    void take_events()
    {
        for (const kernel::event& each : d_found.events) {
            if (each.ended) {
                d_bursts.back().stop = each.stop + d_margin;
                continue;
            }
            // Where margins overlap, the earlier burst gives way to the later one's
            // event.
            if (!d_bursts.empty())
                d_bursts.back().stop =
                    std::max(d_next, std::min(d_bursts.back().stop, each.start - 1));
            const std::int64_t start =
                std::max({ each.start - d_margin,
                           d_next,
                           d_bursts.empty() ? 0 : d_bursts.back().stop + 1 });
            d_bursts.push_back({ start, unknown, timeline()->time_of(start) });
        }
        publish(d_found.events);
        d_found.decisions.clear();
    }

    //! No later event can change what the samples before this one belong to.
    std::int64_t releasable() const
    {
        const bool open = !d_bursts.empty() && d_bursts.back().stop == unknown;
        return d_ended ? position() : d_kernel.settled() - (open ? 1 : d_margin + 1);
    }

    int release(float* out, int room)
    {
        int written = 0;
        for (const std::int64_t limit = releasable(); d_next < limit && written < room;) {
            burst* const next = d_bursts.empty() ? nullptr : &d_bursts.front();
            const bool inside = next && d_next >= next->start,
                       passed = inside || !d_bursts_only;
            std::int64_t count = std::min(limit,
                                          !next    ? unknown
                                          : inside ? std::max(next->stop, d_next + 1)
                                                   : next->start) -
                                 d_next;
            if (passed) {
                count = std::min<std::int64_t>(count, room - written);
                std::copy_n(&d_samples[(d_next - d_first) * d_floats],
                            count * d_floats,
                            out + written * d_floats);
                pass_tags(count, written);
            }
            if (inside && !std::exchange(next->begun, true))
                mark(written, true, d_bursts_only ? next->time : std::nullopt);
            if (inside && d_next >= next->stop) {
                mark(written, false, {});
                d_bursts.pop_front();
            }
            written += passed ? count : 0;
            d_next += count;
            if (!passed)
                keep_latest_tags();
        }
        return written;
    }

    void mark(int item, bool starts, std::optional<double> time)
    {
        if (time && *time >= 0)
            place_tag(item,
                      d_time_key,
                      pmt::make_tuple(pmt::from_uint64(*time),
                                      pmt::from_double(*time - std::floor(*time))));
        place_tag(item, d_burst_key, pmt::from_bool(starts));
        place_tag(item, starts ? d_start_key : d_stop_key, pmt::PMT_T);
    }

    void pass_tags(std::int64_t count, int item)
    {
        for (const auto& [key, value] : std::exchange(d_latest, {}))
            place_tag(item, key, value);
        for (; !d_tags.empty() && std::int64_t(d_tags[0].offset) < d_next + count;
             d_tags.pop_front())
            place_tag(item + d_tags[0].offset - d_next,
                      d_tags[0].key,
                      d_tags[0].value,
                      d_tags[0].srcid);
    }

    //! The rate and tuning of samples that are dropped still hold for the next burst.
    void keep_latest_tags()
    {
        for (; !d_tags.empty() && std::int64_t(d_tags[0].offset) < d_next;
             d_tags.pop_front())
            if (pmt::eq(d_tags[0].key, d_rate_key) ||
                pmt::eq(d_tags[0].key, d_tuning_key))
                d_latest[d_tags[0].key] = d_tags[0].value;
    }

    void forget_released()
    {
        const std::int64_t floats = (d_next - d_first) * d_floats;
        if (2 * floats < std::int64_t(d_samples.size()))
            return;
        d_samples.erase(d_samples.begin(), d_samples.begin() + floats);
        d_first = d_next;
    }

    const pmt::pmt_t d_burst_key = pmt::intern("burst"), d_start_key = pmt::intern("SOB"),
                     d_stop_key = pmt::intern("EOB"), d_time_key = pmt::intern("rx_time"),
                     d_rate_key = pmt::intern("rx_rate"),
                     d_tuning_key = pmt::intern("rx_freq");
    kernel::sensor d_kernel;
    const int d_floats;
    const bool d_bursts_only;
    const std::int64_t d_margin;
    kernel::findings d_found;
    std::vector<float> d_samples;         //!< from d_first on
    std::int64_t d_first = 0, d_next = 0; //!< d_next is the first sample not yet released
    std::deque<gr::tag_t> d_tags;
    std::map<pmt::pmt_t, pmt::pmt_t> d_latest;
    std::deque<burst> d_bursts;
    bool d_ended = false;
};

} // namespace

burst_gate::sptr burst_gate::make(const kernel::sensing_settings& settings,
                                  bool bursts_only,
                                  std::optional<std::int64_t> given)
{
    // A burst's ends can lie in windows that hold too little of it to be detected.
    const std::int64_t margin = given.value_or(
        bursts_only ? std::min<std::int64_t>(settings.window, 1 << 26) : 0);
    kernel::require(
        settings.channels == 1, "channels", settings.channels, "the gate passes one");
    kernel::require(
        margin >= 0 && margin <= 1 << 26, "margin", margin, "must be 0 to 2^26 samples");
    return gnuradio::make_block_sptr<burst_gate_impl>(settings, bursts_only, margin);
}

} // namespace gr::covsense
