// SPDX-License-Identifier: GPL-3.0-or-later
#include "sensing_block_impl.h"

#include "messages.h"
#include "tags.h"

namespace gr::covsense {

sensing_block_impl::sensing_block_impl(const kernel::sensing_settings& settings)
    : d_settings(settings)
{
    set_tag_propagation_policy(TPP_DONT);
    message_port_register_out(d_events_port);
    message_port_register_in(pmt::intern("reset"));
    set_msg_handler(pmt::intern("reset"), [this](const pmt::pmt_t&) { reset(); });
}

gr::io_signature::sptr sensing_block_impl::outputs()
{
    return gr::io_signature::makev(1, 6, std::vector<int>{ 1, 1, sizeof(float) });
}

void sensing_block_impl::set_pfa(double pfa)
{
    kernel::check_pfa(pfa);
    const gr::thread::scoped_lock lock(d_setlock);
    d_settings.pfa = pfa;
    if (sensing())
        sensing()->set_pfa(pfa);
}

void sensing_block_impl::set_sample_rate(std::optional<double> rate)
{
    if (!rate)
        return;
    kernel::check_sample_rate(*rate);
    const gr::thread::scoped_lock lock(d_setlock);
    d_settings.sample_rate = rate;
    if (sensing())
        sensing()->timeline().set_sample_rate(position(), *rate);
}

void sensing_block_impl::set_center_frequency(std::optional<double> frequency)
{
    if (!frequency)
        return;
    kernel::check_center_frequency(*frequency);
    const gr::thread::scoped_lock lock(d_setlock);
    d_settings.center_frequency = frequency;
    if (sensing())
        sensing()->timeline().retune(position(), *frequency);
}

void sensing_block_impl::reset()
{
    const gr::thread::scoped_lock lock(d_setlock);
    if (sensing())
        sensing()->timeline().reset(position());
}

bool sensing_block_impl::stop()
{
    const gr::thread::scoped_lock lock(d_setlock);
    drain();
    return true;
}

void sensing_block_impl::drain()
{
    if (sensing())
        sensing()->finish(d_found);
    publish_events();
}

void sensing_block_impl::follow_tag(const pmt::pmt_t& key,
                                    const pmt::pmt_t& value,
                                    std::int64_t sample)
{
    try {
        tags::follow(sensing()->timeline(), key, value, sample);
    } catch (const std::exception& error) {
        complain("a " + pmt::write_string(key) +
                 " tag cannot be read, and is taken for a reset: " + error.what());
        sensing()->timeline().reset(sample);
    }
}

int sensing_block_impl::emit(gr_vector_void_star& output)
{
    const auto write = [&](std::size_t port, auto kernel::decision::* field) {
        using item = std::remove_reference_t<decltype(kernel::decision{}.*field)>;
        if (port < output.size())
            std::transform(d_found.decisions.begin(),
                           d_found.decisions.end(),
                           static_cast<item*>(output[port]),
                           [&](const kernel::decision& each) { return each.*field; });
    };
    write(0, &kernel::decision::detected);
    write(1, &kernel::decision::valid);
    write(2, &kernel::decision::statistic);
    write(3, &kernel::decision::threshold);
    write(4, &kernel::decision::snr_db);
    write(5, &kernel::decision::p_value);
    const int written = int(d_found.decisions.size());
    d_found.decisions.clear();
    publish_events();
    if (sensing())
        complain(sensing()->complaint());
    return written;
}

void sensing_block_impl::publish_events()
{
    for (const kernel::event& each : d_found.events)
        message_port_pub(d_events_port, to_message(each));
    d_found.events.clear();
}

} // namespace gr::covsense
