// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

void bind_activity_decoder(py::module_&) {}
