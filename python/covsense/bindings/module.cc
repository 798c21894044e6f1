// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

PYBIND11_MODULE(covsense_python, module)
{
    // Registers the blocks' base classes.
    py::module_::import("gnuradio.gr");

    bind_settings(module);
    bind_kernels(module);
    bind_blocks(module);
    bind_counting(module);
}
