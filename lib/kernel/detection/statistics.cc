// SPDX-License-Identifier: GPL-3.0-or-later
#include "statistics.h"

#include "../algebra/decompositions.h"
#include "../algebra/eigenvalues.h"
#include "../covariance/averager.h"
#include "../require.h"

namespace gr::covsense::kernel {

namespace {

void require_matrix(const sensing_settings& settings)
{
    require(settings.matrix_size() >= 2,
            "lags",
            1,
            "method '",
            settings.method,
            "' needs channels x lags of at least 2");
}

void require_full_rank(const sensing_settings& settings)
{
    const int size = settings.matrix_size();
    require(averaging(settings).samples >= 2 * size,
            "window",
            settings.window,
            "method '",
            settings.method,
            "' needs at least ",
            2 * size + settings.matrix_lags() - 1,
            " samples for a matrix of size ",
            size);
}

//! A statistic of the eigenvalues, which it gets in descending order.
template <class Function>
matrix_statistic of_eigenvalues(const sensing_settings& settings, Function function)
{
    const eigenvalue_solver solver(settings.matrix_size());
    return { [solve = solver, function](const cmatrix& matrix) mutable {
                return function(solve(matrix));
            },
             solver.cost() };
}

double log_mean_ratio(const Eigen::ArrayXd& values)
{
    return -(values / values.mean()).log().mean();
}

matrix_statistic mme(const method_setup& setup)
{
    require_matrix(setup.settings);
    require_full_rank(setup.settings);
    return of_eigenvalues(setup.settings, [](const auto& values) {
        return values[0] / values[values.size() - 1];
    });
}

matrix_statistic agm(const method_setup& setup)
{
    require_matrix(setup.settings);
    require_full_rank(setup.settings);
    return of_eigenvalues(setup.settings, [](const auto& values) {
        return std::exp(log_mean_ratio(values));
    });
}

matrix_statistic glrt(const method_setup& setup)
{
    require_matrix(setup.settings);
    return of_eigenvalues(setup.settings,
                          [](const auto& values) { return values[0] / values.sum(); });
}

matrix_statistic john(const method_setup& setup)
{
    require_matrix(setup.settings);
    return { [](const cmatrix& matrix) {
                return matrix.cast<cdouble>().squaredNorm() /
                       std::norm(matrix.diagonal().real().cast<double>().sum());
            },
             std::pow(setup.settings.matrix_size(), 2) };
}

//! -ln of the determinant over the product of the diagonal.
matrix_statistic hadamard(const method_setup& setup)
{
    require_matrix(setup.settings);
    require_full_rank(setup.settings);
    matrix_statistic made = of_eigenvalues(setup.settings, [](const auto& values) {
        return values.size() * log_mean_ratio(values);
    });
    made.of = [of_correlation = made.of,
               correlation = cmatrix()](const cmatrix& matrix) mutable {
        return of_correlation(
            scaled(matrix, matrix.diagonal().real().array().rsqrt(), correlation));
    };
    return made;
}

matrix_statistic energy(const method_setup&)
{
    return { [](const cmatrix& matrix) {
                return matrix.diagonal().real().cast<double>().mean();
            },
             10,
             true };
}

matrix_statistic fmd(const method_setup& setup)
{
    const sensing_settings& settings = setup.settings;
    matrix_statistic made;
    // The two powers need no eigenvalues.
    if (settings.function == "linear")
        made.of = [](const cmatrix& matrix) {
            return matrix.diagonal().real().cast<double>().sum();
        };
    else if (settings.function == "square")
        made.of = [](const cmatrix& matrix) {
            return matrix.cast<cdouble>().squaredNorm();
        };
    else
        made = of_eigenvalues(settings,
                              [f = find_function(settings.function)](const auto& values) {
                                  return values.unaryExpr(f).sum();
                              });
    made.uses_level = true;
    made.variant = settings.function;
    return made;
}

constexpr method methods[] = {
    { "mme", mme },
    { "agm", agm },
    { "fmd", fmd },
    { "ec", estimator_correlator, true },
    { "ftm", template_match, true },
    { "glrt", glrt },
    { "john", john },
    { "hadamard", hadamard },
    { "energy", energy },
};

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
    require_one_of("method", name, detection_methods());
    return *std::find_if(std::begin(methods), std::end(methods), [&](const method& each) {
        return name == each.name;
    });
}

double (*find_function(const std::string& name))(double)
{
    require_one_of("function", name, { "linear", "square", "sqrt", "log" });
    return name == "sqrt" ? +[](double x) { return std::sqrt(x); }
                          : +[](double x) { return std::log1p(x); };
}

} // namespace gr::covsense::kernel
