// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "products.h"

//! Eigenvalues of small Hermitian matrices. Rows and vectors are zero-padded to widest.
namespace gr::covsense::kernel::simd {

//! Householder reduction of \p a, which is lost. \p work holds two rows.
void tridiagonalise(planes a, int size, planes work, float* diagonal, float* off_squared);

//! At this scale, four minors in a row stay within single precision's range.
constexpr float bisection_bound = 1 << 16;

//! Finds every eigenvalue, all within +-bisection_bound: one lane each, descending. No
//! entry of \p off_squared may be under 2^-24.
void bisect(const float* diagonal, const float* off_squared, int size, float* values);

} // namespace gr::covsense::kernel::simd
