// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

#include <gnuradio/covsense/kernel/activity_decoder.h>

namespace {

template <class T>
using dense = py::array_t<T, py::array::c_style | py::array::forcecast>;

//! Each call makes its own decoder, so threads may share a model.
template <class Call>
auto run(const kernel::activity_model& model,
         const dense<float>& spectra,
         const dense<double>& moments,
         Call call)
{
    if (spectra.ndim() != 2 || std::size_t(spectra.shape(1)) != model.floor.size())
        throw py::value_error("spectra: expected the shape (slots, bins)");
    const std::size_t slots = spectra.shape(0);
    if (std::size_t(moments.size()) != slots * model.splits.size() * 2)
        throw py::value_error("moments: expected the shape (slots, splits, 2)");
    const kernel::slot_features features{ slots,
                                          spectra.data(),
                                          reinterpret_cast<const kernel::band_moments*>(
                                              moments.data()) };
    const py::gil_scoped_release release;
    kernel::activity_decoder decoder(model);
    return call(decoder, features);
}

std::vector<float> to_vector(const dense<float>& values)
{
    return { values.data(), values.data() + values.size() };
}

} // namespace

void bind_activity_decoder(py::module_& module)
{
    using kernel::activity_model;
    module.attr("toggle_cost") = kernel::toggle_cost;
    module.attr("max_components") = kernel::max_components;

    py::class_<activity_model>(module, "ActivityModel")
        .def(
            py::init([](const dense<float>& floor,
                        const dense<float>& components,
                        const std::vector<int>& owners,
                        const std::vector<std::pair<std::vector<double>, double>>& splits,
                        bool free_gains) {
                activity_model model{
                    to_vector(floor), to_vector(components), owners, {}, free_gains
                };
                for (const auto& [cumulants, spread] : splits)
                    model.splits.push_back({ cumulants, spread });
                return model;
            }))
        .def("track",
             [](const activity_model& self, dense<float> spectra, dense<double> moments) {
                 const auto path =
                     run(self, spectra, moments, [](auto& decoder, auto& x) {
                         return decoder.track(x);
                     });
                 return py::make_tuple(
                     to_array(path.states), to_array(path.misfits), to_array(path.gains));
             })
        .def("decode",
             [](const activity_model& self, dense<float> spectra, dense<double> moments) {
                 return to_array(run(self, spectra, moments, [](auto& decoder, auto& x) {
                     return decoder.decode(x);
                 }));
             })
        .def("decide",
             [](const activity_model& self,
                dense<float> spectra,
                dense<double> moments,
                std::uint8_t previous) {
                 return to_array(run(self, spectra, moments, [=](auto& decoder, auto& x) {
                     return decoder.decide(x, previous);
                 }));
             });

    module.def(
        "measure_band",
        [](const dense<std::complex<float>>& slots, const std::vector<bool>& band) {
            if (slots.ndim() != 2)
                throw py::value_error("slots: expected the shape (slots, slot)");
            const py::ssize_t count = slots.shape(0), slot = slots.shape(1);
            std::vector<kernel::band_moments> moments;
            {
                const py::gil_scoped_release release;
                moments = kernel::measure_band(slots.data(), count, slot, band);
            }
            return py::array_t<double>({ count, py::ssize_t(2) },
                                       reinterpret_cast<const double*>(moments.data()));
        });
}
