// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

#include <gnuradio/covsense/kernel/trispectrum.h>

void bind_trispectrum(py::module_& module)
{
    module.def("trispectrum_slice",
               [](const py::array& x,
                  int bins,
                  py::ssize_t slot,
                  const std::vector<py::ssize_t>& indices) {
                   const auto* samples = reinterpret_cast<const std::complex<float>*>(
                       rows_of(x, 1, false)[0]);
                   std::vector<const std::complex<float>*> slots;
                   for (const py::ssize_t index : indices) {
                       if (slot < 1 || index < 0 || index >= x.shape(1) / slot)
                           throw py::value_error("slots: expected whole slots of x");
                       slots.push_back(samples + index * slot);
                   }
                   std::vector<double> slice;
                   {
                       const py::gil_scoped_release release;
                       slice = kernel::trispectrum_slice(slots, slot, bins);
                   }
                   return py::array_t<double>({ bins, bins }, slice.data());
               });
}
