// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

#include <gnuradio/covsense/kernel/welch.h>

void bind_spectra(py::module_& module)
{
    module.def("slot_spectra", [](const py::array& x, py::ssize_t slot, int bins) {
        kernel::welch spectrum(bins, slot);
        const auto* samples =
            reinterpret_cast<const std::complex<float>*>(rows_of(x, 1, false)[0]);
        const py::ssize_t slots = x.shape(1) / slot;
        py::array_t<float> spectra({ slots, py::ssize_t(bins) });
        float* const out = spectra.mutable_data();
        {
            const py::gil_scoped_release release;
            for (py::ssize_t k = 0; k < slots; ++k)
                if (!spectrum(samples + k * slot, out + k * bins))
                    std::fill_n(out + k * bins, bins, NAN);
        }
        return spectra;
    });
}
