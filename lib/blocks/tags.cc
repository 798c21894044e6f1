// SPDX-License-Identifier: GPL-3.0-or-later
#include "tags.h"

namespace gr::covsense::tags {

namespace {

//! Calls visit(name, field) for each field that a geometry tag carries.
template <class Visit>
void each_field(kernel::geometry& shape, std::int64_t& first_sample, Visit visit)
{
    shape.lags = shape.matrix_lags();
    visit("channels", shape.channels);
    visit("lags", *shape.lags);
    visit("window", shape.window);
    shape.hop = shape.step();
    visit("hop", *shape.hop);
    visit("forgetting", shape.forgetting);
    visit("segments", shape.segments);
    visit("remove_dc", shape.remove_dc);
    visit("forward_backward", shape.forward_backward);
    visit("smoothing", shape.smoothing);
    visit("real", shape.real);
    visit("first_sample", first_sample);
}

double number(const pmt::pmt_t& value)
{
    return pmt::is_uint64(value) ? pmt::to_uint64(value) : pmt::to_double(value);
}

} // namespace

const pmt::pmt_t& geometry_key()
{
    static const pmt::pmt_t key = pmt::intern("covsense_geometry");
    return key;
}

const pmt::pmt_t& origin_key()
{
    static const pmt::pmt_t key = pmt::intern("covsense_origin");
    return key;
}

const pmt::pmt_t& column_major_key()
{
    static const pmt::pmt_t key = pmt::intern("column_major");
    return key;
}

pmt::pmt_t to_pmt(const kernel::geometry& shape, std::int64_t first_sample)
{
    kernel::geometry copy = shape;
    pmt::pmt_t dict = pmt::make_dict();
    each_field(copy, first_sample, [&](const char* name, auto field) {
        const bool whole = std::is_integral_v<decltype(field)>;
        dict = pmt::dict_add(dict,
                             pmt::intern(name),
                             whole ? pmt::from_long(field) : pmt::from_double(field));
    });
    return dict;
}

kernel::geometry read_geometry(const pmt::pmt_t& value, std::int64_t& first_sample)
{
    kernel::geometry shape;
    each_field(shape, first_sample, [&](const char* name, auto& field) {
        field = number(pmt::dict_ref(value, pmt::intern(name), pmt::from_double(field)));
    });
    return shape;
}

void follow(kernel::timeline& stream,
            const pmt::pmt_t& key,
            const pmt::pmt_t& value,
            std::int64_t sample)
{
    static const pmt::pmt_t frequency = pmt::intern("rx_freq"),
                            rate = pmt::intern("rx_rate"), time = pmt::intern("rx_time");
    if (pmt::eq(key, frequency))
        stream.retune(sample, number(value));
    else if (pmt::eq(key, rate))
        stream.set_sample_rate(sample, number(value));
    else if (pmt::eq(key, time) && pmt::is_tuple(value))
        stream.set_time(sample,
                        (long double)number(pmt::tuple_ref(value, 0)) +
                            number(pmt::tuple_ref(value, 1)));
    else if (pmt::eq(key, time))
        stream.set_time(sample, number(value));
}

} // namespace gr::covsense::tags
