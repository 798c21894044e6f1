// SPDX-License-Identifier: GPL-3.0-or-later
#include "common.h"

#include <gnuradio/covsense/covariance_messages.h>
#include <gnuradio/covsense/kernel/group_lasso.h>
#include <gnuradio/covsense/lmmse_estimator.h>
#include <pybind11/functional.h>

using namespace gr::covsense;

namespace {

using real_array = py::array_t<double, py::array::c_style | py::array::forcecast>;

void apply(const kernel::linear_map& map, const py::array& y, const py::array& x)
{
    const auto inputs = rows_of(y, map.inputs(), map.real());
    std::vector<float*> outputs;
    for (const float* row : rows_of(x, map.outputs(), map.real()))
        outputs.push_back(const_cast<float*>(row));
    const py::ssize_t count = y.shape(1);
    if (!x.writeable() || x.shape(1) != count)
        throw py::value_error("out: expected a writeable array as long as y");
    const py::gil_scoped_release release;
    map.apply(inputs.data(), outputs.data(), count);
}

py::tuple group_lasso(const real_array& matrix,
                      const std::vector<int>& group_sizes,
                      const real_array& y,
                      double weight,
                      double tolerance,
                      int most_sweeps)
{
    if (matrix.ndim() != 2 || y.ndim() != 2 || y.shape(1) != matrix.shape(0))
        throw py::value_error("y: expected the shape (count, rows of the matrix)");
    const int rows = matrix.shape(0), columns = matrix.shape(1);
    const py::ssize_t count = y.shape(0);
    real_array a({ count, py::ssize_t(columns) });
    double* const solutions = a.mutable_data();
    std::int64_t unsolved;
    {
        const py::gil_scoped_release release;
        unsolved = kernel::solve_group_lasso(
            { matrix.data(), rows, columns, group_sizes, weight, tolerance, most_sweeps },
            y.data(),
            solutions,
            count);
    }
    return py::make_tuple(a, unsolved);
}

} // namespace

void bind_estimation(py::module_& module)
{
    using kernel::linear_map;
    py::class_<linear_map, std::shared_ptr<linear_map>>(module, "LinearMap")
        .def(py::init<int, int, bool>())
        .def("set", &linear_map::set)
        .def("apply", &apply);
    module.def("group_lasso", &group_lasso);
    block_class<covariance_messages, gr::sync_block>(module, "covariance_messages")
        .def(py::init(&covariance_messages::make))
        .def("set_state", &covariance_messages::set_state, py::arg("state"));
    block_class<lmmse_estimator, gr::sync_block>(module, "lmmse_estimator")
        .def(py::init(&lmmse_estimator::make));
}
