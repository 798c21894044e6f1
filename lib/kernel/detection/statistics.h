// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

#include <gnuradio/covsense/kernel/settings.h>

#include <functional>

namespace gr::covsense::kernel {

//! A function of a whitened covariance matrix that is larger when a signal is present.
struct matrix_statistic {
    std::function<double(const cmatrix&)> of;
    double cost = 0; //!< roughly, in nanoseconds
};

//! One entry for each method but "auto", which needs no matrix of lags.
struct method {
    const char* name;
    matrix_statistic (*make)(const sensing_settings& settings);
};

//! Throws if there is none of that name.
const method& find_method(const std::string& name);

} // namespace gr::covsense::kernel
