// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

#include <gnuradio/covsense/change_detector.h>
#include <gnuradio/covsense/covariance.h>
#include <gnuradio/covsense/detector.h>
#include <gnuradio/covsense/publishers.h>
#include <gnuradio/covsense/spectrum_sensor.h>

using namespace gr::covsense;

namespace {

// PMT's own bindings make a Python object of every byte.
void publish_bytes(gr::basic_block& block,
                   const pmt::pmt_t& port,
                   const std::vector<std::string_view>& messages)
{
    for (const std::string_view each : messages)
        block.message_port_pub(
            port,
            pmt::init_u8vector(each.size(),
                               reinterpret_cast<const std::uint8_t*>(each.data())));
}

//! Empty for any other message than a vector of up to \p longest bytes.
py::bytes bytes_of(const pmt::pmt_t& message, std::size_t longest)
{
    if (!message || !pmt::is_u8vector(message) || pmt::length(message) > longest)
        return {};
    std::size_t size = 0;
    const std::uint8_t* const data = pmt::u8vector_elements(message, size);
    return { reinterpret_cast<const char*>(data), size };
}

//! Takes up to \p most messages from a port's queue.
py::list
take_bytes(gr::basic_block& block, const pmt::pmt_t& port, int most, std::size_t longest)
{
    py::list taken;
    for (pmt::pmt_t message; most-- > 0 && (message = block.delete_head_nowait(port));)
        taken.append(bytes_of(message, longest));
    return taken;
}

/*!
 * A scheduler's thread otherwise gets a new Python state for each call of a block, and
 * maps and unmaps memory for it.
 */
void keep_thread_state(bool keep)
{
    thread_local bool kept = false;
    if (std::exchange(kept, keep) == keep)
        return;
    if (keep)
        PyGILState_Ensure();
    else
        PyGILState_Release(PyGILState_LOCKED);
}

} // namespace

void bind_blocks(py::module_& module)
{
    module.def("publish_bytes", &publish_bytes, without_gil());
    module.def("bytes_of", &bytes_of);
    module.def("take_bytes", &take_bytes);
    module.def("keep_thread_state", &keep_thread_state);
    module.def("input_ended", &input_ended);
    module.def("publisher_started", &publishers::started);
    module.def("publisher_stopped", &publishers::stopped);
    module.def("publisher_connections", &publishers::connections);
    module.def("await_publishers", &publishers::await, without_gil());
    // Python's own reference and this argument are all that is left of it.
    module.def("has_run_and_is_loose", [](const gr::basic_block_sptr& block) {
        const auto* leaf = dynamic_cast<const gr::block*>(block.get());
        return (!leaf || leaf->detail()) && block.use_count() <= 2;
    });

    block_class<covariance>(module, "covariance").def(py::init(&covariance::make));

    setters_class<sensing_block>(module, "sensing_block")
        .def("set_pfa", &sensing_block::set_pfa, py::arg("pfa"), without_gil())
        .def("set_sample_rate",
             &sensing_block::set_sample_rate,
             py::arg("rate"),
             without_gil())
        .def("set_center_frequency",
             &sensing_block::set_center_frequency,
             py::arg("frequency"),
             without_gil())
        .def("reset", &sensing_block::reset, without_gil());
    block_class<spectrum_sensor, sensing_block>(module, "spectrum_sensor")
        .def(py::init([](const kernel::sensing_settings& settings) {
            const py::gil_scoped_release
                release; // a statistic in Python runs in other threads
            return spectrum_sensor::make(settings);
        }));
    block_class<detector, sensing_block, gr::sync_block>(module, "detector")
        .def(
            py::init([](int size, const kernel::sensing_settings& settings, bool stated) {
                const py::gil_scoped_release release;
                return detector::make(size, settings, stated);
            }));
    block_class<change_detector, gr::sync_block>(module, "change_detector")
        .def(py::init(&change_detector::make))
        .def("set_pfa", &change_detector::set_pfa, py::arg("pfa"), without_gil());
}
