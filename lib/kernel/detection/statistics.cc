// SPDX-License-Identifier: GPL-3.0-or-later
#include "statistics.h"

#include "../algebra/eigenvalues.h"
#include "../require.h"

namespace gr::covsense::kernel {

namespace {

//! A statistic of the eigenvalues, which it gets in descending order.
template <class Function>
matrix_statistic of_eigenvalues(const sensing_settings& settings, Function function)
{
    const int size = settings.matrix_size();
    require(size >= 2,
            "lags",
            1,
            "method '",
            settings.method,
            "' needs channels x lags of at least 2");
    require(settings.snapshots() >= 2 * size,
            "window",
            settings.window,
            "method '",
            settings.method,
            "' needs at least ",
            2 * size + settings.matrix_lags() - 1,
            " samples for a matrix of size ",
            size);
    return { [solve = eigenvalue_solver(size), function](const cmatrix& matrix) mutable {
                return function(solve(matrix));
            },
             size * (120 + size * (4 + 0.05 * size)) };
}

matrix_statistic mme(const sensing_settings& settings)
{
    return of_eigenvalues(settings, [](const auto& values) {
        return values[0] / values[values.size() - 1];
    });
}

matrix_statistic agm(const sensing_settings& settings)
{
    return of_eigenvalues(settings, [](const auto& values) {
        return std::exp(-(values / values.mean()).log().mean());
    });
}

constexpr method methods[] = { { "mme", mme }, { "agm", agm } };

} // namespace

std::vector<std::string> detection_methods()
{
    std::vector<std::string> names{ "auto" };
    for (const method& each : methods)
        names.push_back(each.name);
    return names;
}

const method& find_method(const std::string& name)
{
    std::string known = "auto";
    for (const method& each : methods) {
        if (name == each.name)
            return each;
        known += text(", ", each.name);
    }
    throw std::invalid_argument(text("method='", name, "': must be one of ", known));
}

} // namespace gr::covsense::kernel
