// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

void bind_settings(py::module_& module);
void bind_kernels(py::module_& module);
void bind_blocks(py::module_& module);
void bind_counting(py::module_& module);
void bind_channels(py::module_& module);
void bind_spectra(py::module_& module);
void bind_trispectrum(py::module_& module);
void bind_estimation(py::module_& module);
void bind_activity_decoder(py::module_& module);
void bind_reports(py::module_& module);

PYBIND11_MODULE(covsense_python, module)
{
    // Registers the blocks' base classes.
    py::module_::import("gnuradio.gr");

    bind_settings(module);
    bind_kernels(module);
    bind_blocks(module);
    bind_counting(module);
    bind_channels(module);
    bind_spectra(module);
    bind_trispectrum(module);
    bind_estimation(module);
    bind_activity_decoder(module);
    bind_reports(module);
}
