// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

//! The closed-form rank estimators. Eigenvalues descend, and no count exceeds \p most.
namespace gr::covsense::kernel {

//! Kritchman and Nadler's (2008) estimate of the noise variance beside \p rank sources.
double noise_variance(const Eigen::ArrayXd& values, double snapshots, int rank);

//! Their sequence of tests, with the Tracy-Widom \p quantile.
int kritchman_nadler(
    const Eigen::ArrayXd& values, double snapshots, bool real, double quantile, int most);

//! Wax and Kailath (1985): \p penalty is ln(snapshots) / 2 for MDL, and 1 for AIC.
int information_criterion(
    const Eigen::ArrayXd& values, double snapshots, bool real, double penalty, int most);

} // namespace gr::covsense::kernel
