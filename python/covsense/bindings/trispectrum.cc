// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

void bind_trispectrum(py::module_&) {}
