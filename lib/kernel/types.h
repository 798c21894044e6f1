// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <Eigen/Core>

#include <complex>
#include <cstdint>

namespace gr::covsense::kernel {

using cfloat = std::complex<float>;
using cdouble = std::complex<double>;
using cmatrix = Eigen::Matrix<cfloat, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

//! One value per frequency cell.
using cells = Eigen::ArrayXf;

constexpr double pi = 3.14159265358979323846;

constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

constexpr int power_of_two_from(std::int64_t value)
{
    int power = 1;
    while (power < value)
        power *= 2;
    return power;
}

//! Complex values as twice as many floats, which Eigen scales and adds much faster.
template <class Values>
auto floats_of(Values& values)
{
    using floats = std::conditional_t<std::is_const_v<Values>, const cells, cells>;
    using part = std::conditional_t<std::is_const_v<Values>, const float, float>;
    return Eigen::Map<floats>(reinterpret_cast<part*>(values.data()), 2 * values.size());
}

} // namespace gr::covsense::kernel
