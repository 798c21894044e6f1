// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "products.h"

//! Eigenvalues of small Hermitian matrices. Rows and vectors are zero-padded to widest.
namespace gr::covsense::kernel::simd {

//! Householder reduction of \p a, which is lost. \p work holds two rows.
void tridiagonalise(planes a, int size, planes work, float* diagonal, float* off_squared);

//! Finds every eigenvalue, all within +-\p bound, by bisection: one lane each,
//! descending.
void bisect(const float* diagonal,
            const float* off_squared,
            int size,
            float bound,
            float* values,
            float* work);

} // namespace gr::covsense::kernel::simd
