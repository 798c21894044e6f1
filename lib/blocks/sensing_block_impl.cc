// SPDX-License-Identifier: GPL-3.0-or-later
#include "sensing_block_impl.h"

#include "messages.h"

namespace gr::covsense {

sensing_block_impl::sensing_block_impl(const kernel::sensing_settings& settings)
    : d_settings(settings)
{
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

int sensing_block_impl::emit(gr_vector_void_star& output)
{
    using kernel::decision;
    write_fields(d_found.decisions,
                 output,
                 &decision::detected,
                 &decision::valid,
                 &decision::statistic,
                 &decision::threshold,
                 &decision::snr_db,
                 &decision::p_value);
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
