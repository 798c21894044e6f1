// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <string>
#include <vector>

namespace gr::covsense::kernel {

//! The instruction sets that this build and this processor share, best first.
COVSENSE_API std::vector<std::string> simd_targets();

//! Holds the kernels to one of simd_targets(). Not safe while any kernel runs.
COVSENSE_API void use_simd_target(const std::string& name);

} // namespace gr::covsense::kernel
