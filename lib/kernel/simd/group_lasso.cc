// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"
#include "buffer.h"

#include <gnuradio/covsense/kernel/group_lasso.h>

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/simd/group_lasso.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "common-inl.h"

// Each lane holds a problem of its own, and takes the next when that is solved.
HWY_BEFORE_NAMESPACE();
namespace gr::covsense::kernel::simd::HWY_NAMESPACE {

constexpr hn::ScalableTag<double> wide;
using doubles = hn::Vec<decltype(wide)>;
constexpr int problems = hn::MaxLanes(wide);

//! A vector of values for each problem.
class lane_array
{
public:
    explicit lane_array(int size) : d_size(size), d_values(size * problems) {}

    HWY_INLINE doubles get(int i) const
    {
        return hn::Load(wide, &d_values[i * problems]);
    }
    HWY_INLINE void put(int i, doubles v) { hn::Store(v, wide, &d_values[i * problems]); }
    double& at(int i, int lane) { return d_values[i * problems + lane]; }

    //! Zeros, if \p from is null.
    void fill(int lane, const double* from)
    {
        for (int i = 0; i < d_size; ++i)
            at(i, lane) = from ? from[i] : 0;
    }

private:
    int d_size;
    buffer<double> d_values;
};

class lasso_lanes
{
public:
    explicit lasso_lanes(const group_lasso_problem& problem)
        : d_problem(problem),
          d_energy(problem.columns),
          d_y(problem.rows),
          d_residual(problem.rows),
          d_a(problem.columns),
          d_work(problem.columns),
          d_norms(problem.group_sizes.size()),
          d_threshold(1),
          d_excess(1)
    {
        for (int i = 0; i < problem.rows * problem.columns; ++i)
            d_energy[i % problem.columns] += problem.matrix[i] * problem.matrix[i];
    }

    //! An idle lane, with null \p y, holds zeros.
    void begin(int lane, const double* y)
    {
        d_y.fill(lane, y);
        d_residual.fill(lane, y);
        d_a.fill(lane, nullptr);
        d_norms.fill(lane, nullptr);
        d_threshold.fill(lane, nullptr);
    }

    //! Minimises over each group in turn.
    void sweep()
    {
        const doubles threshold =
            hn::Max(hn::Mul(d_threshold.get(0), hn::Set(wide, easing)),
                    hn::Set(wide, d_problem.weight / 2));
        d_threshold.put(0, threshold);
        int first = 0, group = 0;
        for (const int size : d_problem.group_sizes) {
            correlate(first, size);
            if (shrink(group++, first, first + size, threshold))
                subtract(first, size);
            first += size;
        }
    }

    //! Finds each duality gap, and gives new problems their first threshold.
    void assess()
    {
        correlate(0, d_problem.columns);
        doubles largest = hn::Zero(wide), penalty = largest, power = largest,
                along = largest;
        int first = 0;
        for (const int size : d_problem.group_sizes) {
            largest = hn::Max(largest, norm(d_work, first, first + size));
            penalty = hn::Add(penalty, norm(d_a, first, first + size));
            first += size;
        }
        for (int row = 0; row < d_problem.rows; ++row) {
            power = hn::MulAdd(d_residual.get(row), d_residual.get(row), power);
            along = hn::MulAdd(d_residual.get(row), d_y.get(row), along);
        }
        // The residual, scaled until it is feasible, is the dual point.
        const doubles half = hn::Set(wide, d_problem.weight / 2),
                      scale = hn::Div(half, hn::Max(largest, half)),
                      primal =
                          hn::MulAdd(hn::Set(wide, d_problem.weight), penalty, power),
                      dual = hn::Mul(scale,
                                     hn::NegMulAdd(scale, power, hn::Add(along, along)));
        d_excess.put(0, hn::MulSub(primal, hn::Set(wide, 1 - d_problem.tolerance), dual));
        const doubles threshold = d_threshold.get(0);
        d_threshold.put(
            0, hn::IfThenElse(hn::Eq(threshold, hn::Zero(wide)), largest, threshold));
    }

    //! The gap less what is tolerated; not finite if y is not.
    double excess(int lane) { return d_excess.at(0, lane); }
    double coefficient(int column, int lane) { return d_a.at(column, lane); }

private:
    // The threshold falls from where the solution is zero, so that iterates stay sparse.
    static constexpr double easing = 0.85;
    static constexpr int tile = 6;

    static HWY_INLINE doubles norm(const lane_array& values, int first, int last)
    {
        doubles sum = hn::Zero(wide);
        for (int i = first; i < last; ++i)
            sum = hn::MulAdd(values.get(i), values.get(i), sum);
        return hn::Sqrt(sum);
    }

    //! work = matrix' residual, for \p count columns.
    template <int Tile = tile>
    void correlate(int first, int count)
    {
        for (; count >= Tile; first += Tile, count -= Tile) {
            doubles sums[Tile];
            UNROLLED for (auto& sum : sums) sum = hn::Zero(wide);
            const double* entries = d_problem.matrix + first;
            for (int row = 0; row < d_problem.rows; ++row, entries += d_problem.columns)
                UNROLLED for (int c = 0; c < Tile; ++c) sums[c] =
                    hn::MulAdd(hn::Set(wide, entries[c]), d_residual.get(row), sums[c]);
            UNROLLED for (int c = 0; c < Tile; ++c) d_work.put(first + c, sums[c]);
        }
        if constexpr (Tile > 1)
            if (count)
                correlate<Tile - 1>(first, count);
    }

    //! residual -= matrix work, for \p count columns.
    template <int Tile = tile>
    void subtract(int first, int count)
    {
        const int rows = d_problem.rows, columns = d_problem.columns;
        for (; count >= Tile; first += Tile, count -= Tile) {
            doubles steps[Tile];
            UNROLLED for (int c = 0; c < Tile; ++c) steps[c] = d_work.get(first + c);
            const double* entries = d_problem.matrix + first;
            for (int row = 0; row < rows; ++row, entries += columns) {
                doubles rest = d_residual.get(row);
                UNROLLED for (int c = 0; c < Tile; ++c) rest =
                    hn::NegMulAdd(hn::Set(wide, entries[c]), steps[c], rest);
                d_residual.put(row, rest);
            }
        }
        if constexpr (Tile > 1)
            if (count)
                subtract<Tile - 1>(first, count);
    }

    /*!
     * Turns a group's correlations in work into its step, unless no lane has one. With z
     * the correlations of the residual without this group, and e the columns' energies,
     * the minimiser is t q. Here q = z / (e t + threshold), and its norm t solves
     * 1 / |q| = 1, which is concave and nearly straight: Newton's method follows it.
     */
    HWY_INLINE bool shrink(int group, int first, int last, doubles threshold)
    {
        const doubles zero = hn::Zero(wide), one = hn::Set(wide, 1);
        for (int c = first; c < last; ++c)
            d_work.put(c,
                       hn::MulAdd(hn::Set(wide, d_energy[c]), d_a.get(c), d_work.get(c)));
        const auto active = hn::Gt(norm(d_work, first, last), threshold);
        doubles t = d_norms.get(group);
        if (hn::AllFalse(wide, hn::Or(active, hn::Gt(t, zero))))
            return false;

        for (int step = 0; step < 2; ++step) {
            doubles squares = zero, slope = zero;
            for (int c = first; c < last; ++c) {
                const doubles energy = hn::Set(wide, d_energy[c]),
                              inverse = hn::Div(one, hn::MulAdd(energy, t, threshold)),
                              q = hn::Mul(d_work.get(c), inverse), square = hn::Mul(q, q);
                squares = hn::Add(squares, square);
                slope = hn::MulAdd(square, hn::Mul(energy, inverse), slope);
            }
            t = hn::MulAdd(hn::Div(squares, slope), hn::Sub(hn::Sqrt(squares), one), t);
            t = hn::IfThenElseZero(hn::And(active, hn::Gt(t, zero)), t);
        }
        d_norms.put(group, t);
        for (int c = first; c < last; ++c) {
            const doubles a =
                hn::Div(hn::Mul(t, d_work.get(c)),
                        hn::MulAdd(hn::Set(wide, d_energy[c]), t, threshold));
            d_work.put(c, hn::Sub(a, d_a.get(c)));
            d_a.put(c, a);
        }
        return true;
    }

    const group_lasso_problem& d_problem;
    std::vector<double> d_energy;
    lane_array d_y, d_residual, d_a, d_work, d_norms, d_threshold, d_excess;
};

std::int64_t solve_lanes(const group_lasso_problem& problem,
                         const double* y,
                         double* a,
                         std::int64_t count)
{
    constexpr int sweeps_per_check = 8;
    lasso_lanes solver(problem);
    std::int64_t held[problems], next = 0, finished = 0, unsolved = 0;
    int sweeps[problems];
    const auto take_next = [&](int lane) HWY_ATTR {
        held[lane] = next++;
        sweeps[lane] = 0;
        solver.begin(lane, held[lane] < count ? y + held[lane] * problem.rows : nullptr);
    };
    for (int lane = 0; lane < problems; ++lane)
        take_next(lane);

    while (finished < count) {
        solver.assess();
        const std::int64_t before = finished;
        for (int lane = 0; lane < problems; ++lane) {
            const double excess = solver.excess(lane);
            const bool sound = std::isfinite(excess), open = sound && excess > 0;
            if (held[lane] >= count || (open && sweeps[lane] < problem.most_sweeps))
                continue;
            for (int c = 0; c < problem.columns; ++c)
                a[held[lane] * problem.columns + c] =
                    sound ? solver.coefficient(c, lane) : NAN;
            unsolved += open;
            ++finished;
            take_next(lane);
        }
        if (finished > before)
            continue;
        for (int sweep = 0; sweep < sweeps_per_check; ++sweep)
            solver.sweep();
        for (int lane = 0; lane < problems; ++lane)
            sweeps[lane] += sweeps_per_check;
    }
    return unsolved;
}

} // namespace gr::covsense::kernel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::covsense::kernel {

namespace simd {

HWY_EXPORT(solve_lanes);

static std::int64_t
solve(const group_lasso_problem& problem, const double* y, double* a, std::int64_t count)
{
    return HWY_DYNAMIC_DISPATCH(solve_lanes)(problem, y, a, count);
}

} // namespace simd

std::int64_t solve_group_lasso(const group_lasso_problem& problem,
                               const double* y,
                               double* a,
                               std::int64_t count)
{
    const auto& sizes = problem.group_sizes;
    require(std::all_of(sizes.begin(), sizes.end(), [](int size) { return size > 0; }) &&
                std::accumulate(sizes.begin(), sizes.end(), std::int64_t(0)) ==
                    problem.columns,
            "group_sizes",
            text(sizes.size(), " sizes"),
            "must be positive and add up to the columns");
    require(problem.weight > 0, "weight", problem.weight, "must be positive");
    return simd::solve(problem, y, a, count);
}

} // namespace gr::covsense::kernel
#endif
