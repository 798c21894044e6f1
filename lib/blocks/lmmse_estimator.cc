// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/covsense/lmmse_estimator.h>
#include <gnuradio/io_signature.h>

#include <chrono>
#include <list>
#include <utility>

namespace gr::covsense {

namespace {

gr::io_signature::sptr streams(int count, bool real)
{
    return gr::io_signature::make(
        count, count, real ? sizeof(float) : sizeof(gr_complex));
}

class lmmse_estimator_impl : public lmmse_estimator
{
public:
    lmmse_estimator_impl(std::shared_ptr<kernel::linear_map> map,
                         const std::map<std::string, handler>& handlers)
        : gr::sync_block("lmmse_estimator",
                         streams(map->inputs(), map->real()),
                         streams(map->outputs(), map->real())),
          d_map(std::move(map)),
          d_handlers(handlers),
          d_y(d_map->inputs()),
          d_x(d_map->outputs())
    {
        // The scheduler costs more than the arithmetic unless buffers are large. Those of
        // the inputs are sized from the stated rate, which nothing else uses here.
        set_relative_rate(1, 32768);
        for (int port = 0; port < d_map->outputs(); ++port)
            set_min_output_buffer(port, 65536);
        // Every antenna of a radio carries the same tags, and one copy is enough.
        set_tag_propagation_policy(TPP_DONT);
        for (const auto& [name, each] : d_handlers) {
            const pmt::pmt_t port = pmt::intern(name);
            message_port_register_in(port);
            set_msg_handler(port, [this, handle = &each](const pmt::pmt_t& message) {
                d_waiting.remove_if(
                    [&](const auto& older) { return older.first == handle; });
                d_waiting.emplace_back(handle, message);
                if (d_version == 0 || clock::now() >= d_rested)
                    handle_messages();
            });
        }
    }

    int work(int count,
             gr_vector_const_void_star& input,
             gr_vector_void_star& output) override
    {
        if (!d_waiting.empty() && clock::now() >= d_rested)
            handle_messages();
        for (std::size_t port = 0; port < d_y.size(); ++port)
            d_y[port] = static_cast<const float*>(input[port]);
        for (std::size_t port = 0; port < d_x.size(); ++port)
            d_x[port] = static_cast<float*>(output[port]);
        const std::uint64_t version = d_map->apply(d_y.data(), d_x.data(), count);

        const bool changed = version != std::exchange(d_version, version);
        get_tags_in_window(d_tags, 0, 0, count);
        for (std::size_t port = 0; port < d_x.size(); ++port) {
            if (changed)
                add_item_tag(
                    port, nitems_written(port), d_key, pmt::from_uint64(version));
            for (const gr::tag_t& tag : d_tags)
                add_item_tag(port, tag);
        }
        return count;
    }

private:
    using clock = std::chrono::steady_clock;

    //! Samples wait meanwhile, so they get three times as long before the next messages.
    void handle_messages()
    {
        const clock::time_point began = clock::now();
        for (const auto& [handle, message] : std::exchange(d_waiting, {})) {
            const std::string complaint = (*handle)(message);
            if (!complaint.empty() && complaint != std::exchange(d_complaint, complaint))
                d_logger->warn("{:s}", complaint);
        }
        d_rested = began + 4 * (clock::now() - began);
    }

    const std::shared_ptr<kernel::linear_map> d_map;
    const std::map<std::string, handler> d_handlers;
    const pmt::pmt_t d_key = pmt::intern("covsense_model");
    std::vector<const float*> d_y;
    std::vector<float*> d_x;
    std::vector<gr::tag_t> d_tags;
    std::uint64_t d_version = 0;
    std::string d_complaint;
    //! The newest message to each port.
    std::list<std::pair<const handler*, pmt::pmt_t>> d_waiting;
    clock::time_point d_rested;
};

} // namespace

lmmse_estimator::sptr
lmmse_estimator::make(std::shared_ptr<kernel::linear_map> map,
                      const std::map<std::string, handler>& handlers)
{
    if (!map)
        throw std::invalid_argument("map=null: must be a linear_map");
    return gnuradio::make_block_sptr<lmmse_estimator_impl>(std::move(map), handlers);
}

} // namespace gr::covsense
