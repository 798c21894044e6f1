// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

#include <gnuradio/covsense/kernel/accumulator.h>
#include <gnuradio/covsense/kernel/change_finder.h>
#include <gnuradio/covsense/kernel/sensor.h>
#include <gnuradio/covsense/kernel/simd.h>
#include <gnuradio/covsense/tags.h>

#include <utility>

namespace {

py::array sample_covariance(const kernel::geometry& shape, const py::array& x)
{
    kernel::accumulator sums(shape);
    rows_of(x, shape.channels, shape.real);
    const py::ssize_t size = shape.matrix_size();
    py::array_t<std::complex<float>> matrices(
        { py::ssize_t(sums.windows_in(x.shape(1))), size, size });
    auto* out = matrices.mutable_data();
    feed_in_slices(
        x,
        shape.channels,
        shape.real,
        [&](auto rows, py::ssize_t count) {
            auto* const next = out + sums.windows_in(count) * size * size;
            sums.feed(rows, count, std::exchange(out, next));
        },
        shape.window);
    return matrices;
}

py::tuple find_changes(const kernel::change_settings& settings,
                       const matrix_array& matrices)
{
    kernel::change_finder finder(settings);
    const py::ssize_t count = count_of(matrices, settings.matrix_size());
    py::array_t<kernel::comparison> verdicts(count);
    std::vector<kernel::change> changes;
    finder.feed(matrices.data(), count, verdicts.mutable_data(), changes);
    py::list rows;
    for (const kernel::change& each : changes)
        rows.append(py::make_tuple(each.sample, each.kind, each.rise_db, each.fall_db));
    return py::make_tuple(verdicts, rows);
}

kernel::findings feed(kernel::sensor& sensor, const py::array& x, kernel::interest wanted)
{
    kernel::findings found;
    feed_in_slices(x,
                   sensor.shape().channels,
                   sensor.shape().real,
                   [&](auto rows, py::ssize_t count) {
                       sensor.feed(rows, count, found, wanted);
                       if (wanted == kernel::interest::events)
                           found.decisions.clear();
                   });
    return found;
}

void bind_sensor(py::module_& module)
{
    PYBIND11_NUMPY_DTYPE(kernel::decision,
                         detected,
                         valid,
                         standing,
                         statistic,
                         threshold,
                         snr_db,
                         p_value);

    using kernel::sensor;
    using kernel::timeline;
    py::class_<timeline>(module, "Timeline")
        .def(py::init([](std::optional<double> rate, std::optional<double> tuning) {
            return timeline({ rate, tuning, {} });
        }))
        .def_static("is_jump", &timeline::is_jump)
        .def_static("settling_samples", &timeline::settling_samples)
        .def("follow_tag", &gr::covsense::tags::follow)
        .def("retuned_at",
             [](timeline& self, std::int64_t sample) {
                 return self.advance(sample, sample + 1).new_band;
             })
        .def_property_readonly("sample_rate", &timeline::sample_rate)
        .def_property_readonly("tuning", &timeline::tuning)
        .def("time_of", &timeline::time_of)
        .def("retune", &timeline::retune)
        .def("set_time", &timeline::set_time)
        .def("mark_gap", &timeline::mark_gap)
        .def("reset", &timeline::reset);

    py::class_<sensor>(module, "Sensor")
        .def(py::init([](const kernel::sensing_settings& settings, int report_lags) {
            const py::gil_scoped_release release;
            return std::make_unique<sensor>(settings, report_lags);
        }))
        .def_property_readonly("position", &sensor::position)
        .def_property_readonly("timeline", &sensor::timeline)
        .def_property_readonly("complaint", &sensor::complaint)
        .def_property_readonly("lines", &lines_of<sensor>)
        .def("set_pfa", &sensor::set_pfa)
        .def("skip", &sensor::skip)
        .def("feed",
             [](sensor& self, const py::array& x) {
                 const kernel::findings found =
                     feed(self, x, kernel::interest::statistics);
                 return py::make_tuple(to_array(found.decisions), finished(found.events));
             })
        .def("find_events",
             [](sensor& self, const py::array& x) {
                 return finished(feed(self, x, kernel::interest::events).events);
             })
        .def_property_readonly("open_events",
                               [](const sensor& self) {
                                   std::vector<kernel::event> open = self.open_events();
                                   for (kernel::event& each : open)
                                       each.ended = true;
                                   return finished(open);
                               })
        .def("finish", [](sensor& self) {
            kernel::findings found;
            self.finish(found);
            return finished(found.events);
        });
}

void bind_profile_meter(py::module_& module)
{
    using kernel::profile_meter;
    py::class_<profile_meter>(module, "ProfileMeter")
        .def(py::init<int, bool>())
        .def("add",
             [](profile_meter& self, const py::array& x) {
                 const auto rows = rows_of(x, self.channels(), self.real());
                 if (x.shape(1) != kernel::noise_profile::piece)
                     throw py::value_error("x: expected one whole piece");
                 self.add(rows.data());
             })
        .def_property_readonly("samples", &profile_meter::samples)
        .def("profile", &profile_meter::profile, without_gil());
}

} // namespace

void bind_kernels(py::module_& module)
{
    module.def("sample_covariance", &sample_covariance);
    PYBIND11_NUMPY_DTYPE(
        kernel::comparison, changed, valid, statistic, threshold, p_value);
    module.def("find_changes", &find_changes);
    module.def("simd_targets", &kernel::simd_targets);
    module.def("use_simd_target", &kernel::use_simd_target);
    bind_sensor(module);
    bind_profile_meter(module);
}
