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
    //! It takes the matrix in units of the noise power. Otherwise it ignores scale.
    bool uses_level = false;
    //! Whatever else than the method and the geometry its null distribution depends on.
    std::string variant = {};
};

//! What a statistic is made from.
struct method_setup {
    sensing_settings settings;
    //! The signal model, whitened. In units of the noise power if that is known.
    cmatrix signal;
    bool level_known = false;
};

//! One entry for each method but "auto", which needs no matrix of lags.
struct method {
    const char* name;
    matrix_statistic (*make)(const method_setup& setup);
    bool takes_signal = false;
};

//! Throws if there is none of that name.
const method& find_method(const std::string& name);

//! Throws unless it is one of FMD's functions.
double (*find_function(const std::string& name))(double);

// Those that take a signal model.
matrix_statistic estimator_correlator(const method_setup& setup);
matrix_statistic template_match(const method_setup& setup);

} // namespace gr::covsense::kernel
