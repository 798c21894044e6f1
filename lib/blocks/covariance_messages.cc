// SPDX-License-Identifier: GPL-3.0-or-later
#include "../kernel/require.h"
#include "tags.h"

#include <gnuradio/covsense/covariance_messages.h>
#include <gnuradio/io_signature.h>

#include <array>
#include <atomic>
#include <utility>

namespace gr::covsense {

namespace {

enum state : std::uint8_t { interference, mixed, hold, starting };
const std::vector<std::string> state_names{ "interference", "mixed", "hold", "start" };

gr::io_signature::sptr inputs(int channels, bool wired)
{
    const int count = 1 + wired;
    return gr::io_signature::makev(
        count,
        count,
        std::vector<int>{ int(channels * channels * sizeof(gr_complex)), 1 });
}

class covariance_messages_impl : public covariance_messages
{
public:
    covariance_messages_impl(int channels, std::int64_t average, const std::string& state)
        : gr::sync_block("covariance_messages",
                         inputs(channels, state == "input"),
                         gr::io_signature::make(0, 0, 0)),
          d_average(average),
          d_wired(state == "input"),
          d_waiting(channels * channels)
    {
        set_state(state);
        for (const int k : { interference, mixed }) {
            d_means[k] = { pmt::intern(state_names[k]), {}, 0 };
            d_means[k].sums.resize(d_waiting.size());
            message_port_register_out(d_means[k].port);
        }
    }

    void set_state(const std::string& name) override
    {
        kernel::require_one_of(
            "state", name, d_wired ? std::vector<std::string>{ "input" } : state_names);
        d_state = state(std::find(state_names.begin(), state_names.end(), name) -
                        state_names.begin());
    }

    int work(int count, gr_vector_const_void_star& input, gr_vector_void_star&) override
    {
        read_geometry(count);
        const auto* matrix = static_cast<const gr_complex*>(input[0]);
        for (int k = 0; k < count; ++k, matrix += d_waiting.size()) {
            const state next =
                d_wired ? std::min(static_cast<const state*>(input[1])[k], hold)
                        : d_state.load();
            if (next == d_latest && d_steady && next != hold)
                add(next == starting ? state(d_started) : next);
            d_steady = next == d_latest.value_or(next);
            d_latest = next;
            std::copy_n(matrix, d_waiting.size(), d_waiting.begin());
        }
        return count;
    }

private:
    struct mean {
        pmt::pmt_t port;
        std::vector<std::complex<double>> sums;
        std::int64_t count;
    };

    void read_geometry(int count)
    {
        get_tags_in_window(d_tags, 0, 0, count, tags::geometry_key());
        for (const gr::tag_t& tag : d_tags) {
            const pmt::pmt_t stated =
                                 pmt::is_dict(tag.value) ? tag.value : pmt::make_dict(),
                             hop = pmt::dict_ref(stated, pmt::intern("hop"), pmt::PMT_F);
            d_hop = pmt::is_integer(hop) ? pmt::to_long(hop) : 0;
            d_column_major =
                pmt::is_true(pmt::dict_ref(stated, tags::column_major_key(), pmt::PMT_F));
        }
    }

    //! Adds the matrix that waits.
    void add(state of)
    {
        if (!std::all_of(d_waiting.begin(), d_waiting.end(), [](gr_complex entry) {
                return std::isfinite(entry.real()) && std::isfinite(entry.imag());
            }))
            return;
        mean& to = d_means[of];
        for (std::size_t k = 0; k < d_waiting.size(); ++k)
            to.sums[k] += d_column_major ? std::conj(d_waiting[k]) : d_waiting[k];
        if (++to.count < d_average)
            return;
        std::vector<gr_complex> values;
        for (std::complex<double>& sum : to.sums)
            values.emplace_back(std::exchange(sum, 0) / double(d_average));
        pmt::pmt_t fields = pmt::make_dict();
        if (d_hop)
            fields = pmt::dict_add(
                fields, pmt::intern("snapshots"), pmt::from_long(d_hop * d_average));
        message_port_pub(to.port,
                         pmt::cons(fields, pmt::init_c32vector(values.size(), values)));
        to.count = 0;
        d_started = true;
    }

    const std::int64_t d_average;
    const bool d_wired;
    std::atomic<state> d_state;
    std::array<mean, 2> d_means;
    //! The newest matrix waits for the state of the next.
    std::vector<gr_complex> d_waiting;
    std::optional<state> d_latest;
    bool d_steady = false; //!< the one before it had the same state
    bool d_started = false, d_column_major = false;
    std::int64_t d_hop = 0; //!< new samples in each matrix, if a tag has told
    std::vector<gr::tag_t> d_tags;
};

} // namespace

covariance_messages::sptr
covariance_messages::make(int channels, std::int64_t average, const std::string& state)
{
    kernel::geometry shape;
    shape.channels = channels;
    shape.validate();
    kernel::require(average >= 1, "average", average, "must be 1 or more");
    return gnuradio::make_block_sptr<covariance_messages_impl>(channels, average, state);
}

} // namespace gr::covsense
