// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

namespace gr::covsense::kernel {

//! Eigenvalues in descending order, with their eigenvectors as columns.
struct eigensystem {
    Eigen::ArrayXd values;
    Eigen::MatrixXcd vectors;
};

eigensystem decompose(const Eigen::MatrixXcd& hermitian);

//! The Hermitian W with W covariance W = I. Directions with next to no power stay weak.
cmatrix whitener_of(const cmatrix& covariance);

//! The covariance of channels multiplied by these gains.
const cmatrix&
scaled(const cmatrix& covariance, const Eigen::ArrayXf& gains, cmatrix& out);

//! whitener * covariance * whitener.
void whiten(const cmatrix& whitener,
            const Eigen::Ref<const cmatrix>& covariance,
            cmatrix& out,
            cmatrix& work);

} // namespace gr::covsense::kernel
