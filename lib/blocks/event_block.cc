// SPDX-License-Identifier: GPL-3.0-or-later
#include "event_block.h"

#include "messages.h"

namespace gr::covsense {

template <class Base>
event_block<Base>::event_block()
{
    this->message_port_register_out(d_port);
    this->message_port_register_in(pmt::intern("reset"));
    this->set_msg_handler(pmt::intern("reset"), [this](const pmt::pmt_t&) { reset(); });
}

template <class Base>
void event_block<Base>::set_pfa(double pfa)
{
    kernel::check_pfa(pfa);
    const gr::thread::scoped_lock lock(this->d_setlock);
    apply_pfa(pfa);
}

template <class Base>
void event_block<Base>::set_sample_rate(std::optional<double> rate)
{
    if (!rate)
        return;
    kernel::check_sample_rate(*rate);
    const gr::thread::scoped_lock lock(this->d_setlock);
    d_told.sample_rate = rate;
    if (this->timeline())
        this->timeline()->set_sample_rate(position(), *rate);
}

template <class Base>
void event_block<Base>::set_center_frequency(std::optional<double> frequency)
{
    if (!frequency)
        return;
    kernel::check_center_frequency(*frequency);
    const gr::thread::scoped_lock lock(this->d_setlock);
    d_told.center_frequency = frequency;
    if (this->timeline())
        this->timeline()->retune(position(), *frequency);
}

template <class Base>
void event_block<Base>::reset()
{
    const gr::thread::scoped_lock lock(this->d_setlock);
    if (this->timeline())
        this->timeline()->reset(position());
}

template <class Base>
bool event_block<Base>::stop()
{
    const gr::thread::scoped_lock lock(this->d_setlock);
    this->drain();
    return window_block<Base>::stop();
}

template <class Base>
void event_block<Base>::publish(std::vector<kernel::event>& events)
{
    if (!events.empty() && !pmt::is_null(this->message_subscribers(d_port)))
        for (const kernel::event& each : events)
            this->message_port_pub(d_port, to_message(each));
    events.clear();
}

template class event_block<gr::block>;
template class event_block<gr::sync_block>;

} // namespace gr::covsense
