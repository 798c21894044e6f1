// SPDX-License-Identifier: GPL-3.0-or-later
#include "decoder_costs.h"

#include "../simd/slots.h"
#include "../simd/tracks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace gr::covsense::kernel {

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float least_misfit = 1e-6f;
constexpr float least_gain = 0.1f;
//! The pull of each fitted gain toward 1.
constexpr double gain_ridge = 0.04;
//! With free gains, every state is tried up to this many components.
constexpr int exhaustive_components = 4;
//! Bins are held within this factor of the floor's mean.
constexpr float widest_ratio = 1e15f;

//! The floor and the components that are on, as bits in the order of a gain_set.
unsigned rows_in(unsigned state) { return 2 * state + 1; }

} // namespace

state_costs::state_costs(const activity_model& model)
    : d_bins(model.floor.size()),
      d_components(model.owners.size()),
      d_free_gains(model.free_gains),
      d_splits(model.splits),
      d_unit(std::accumulate(model.floor.begin(), model.floor.end(), 0.0) / d_bins),
      d_inverses(states() * d_bins),
      d_mean_logs(states()),
      d_estimators(states()),
      d_spectrum(d_bins)
{
    for (const float value : model.floor)
        d_rows.push_back(std::max<double>(value / d_unit, 1 / widest_ratio));
    for (const float value : model.components)
        d_rows.push_back(std::min<double>(value / d_unit, widest_ratio));

    d_most_floor_gain = widest_ratio;
    for (int k = 0; k < d_components; ++k) {
        float rise = widest_ratio;
        for (int f = 0; f < d_bins; ++f)
            rise = std::min(rise, row(1 + k)[f] / row(0)[f]);
        if (model.owners[k] >= 0 && rise > 1)
            d_most_floor_gain = std::min(d_most_floor_gain, 1 + rise / 2);
    }

    std::copy_n(row(0), d_bins, d_inverses.begin());
    for (int k = 0; k < d_components; ++k)
        for (unsigned lower = 0; lower < 1u << k; ++lower) {
            const float* without = &d_inverses[lower * d_bins];
            float* with = &d_inverses[(lower + (1u << k)) * d_bins];
            std::transform(without, without + d_bins, row(1 + k), with, std::plus());
        }
    for (unsigned state = 0; state < states(); ++state)
        d_mean_logs[state] = simd::mean_log(&d_inverses[state * d_bins], d_bins);
    for (float& value : d_inverses)
        value = 1 / value;
}

void state_costs::load(const float* spectrum, const band_moments* moments)
{
    d_moments = moments;
    d_usable = std::isfinite(simd::sum_over({ 0, d_bins }, spectrum));
    if (!d_usable)
        return;
    const double scale = 1 / d_unit;
    for (int f = 0; f < d_bins; ++f)
        d_spectrum[f] = spectrum[f] * scale;
    for (float& value : d_spectrum)
        value = std::min(std::max(value, 1 / widest_ratio), widest_ratio);
    d_mean_log = simd::mean_log(d_spectrum.data(), d_bins);
}

void state_costs::fixed_misfits(unsigned first, unsigned count, float* out) const
{
    simd::row_products(
        &d_inverses[first * d_bins], count, d_bins, d_spectrum.data(), d_bins, out);
    const float share = 1.f / d_bins, own = d_mean_log;
    const float* const logs = &d_mean_logs[first];
    for (unsigned k = 0; k < count; ++k)
        out[k] = std::max(out[k] * share - 1 + (logs[k] - own), least_misfit);
}

float state_costs::misfit(unsigned state, gain_set& gains)
{
    if (!d_free_gains) {
        gains = unit_gains(state);
        float found;
        fixed_misfits(state, 1, &found);
        return found;
    }
    gains = fit_gains(state);
    gains[0] = std::min(gains[0], d_most_floor_gain);
    std::array<const float*, 1 + max_components> rows;
    gain_set used;
    int count = 0;
    for (int r = 0; r <= d_components; ++r)
        if (is_on(rows_in(state), r)) {
            rows[count] = row(r);
            used[count++] = gains[r] = std::clamp(gains[r], least_gain, widest_ratio);
        }
    return std::max(
        simd::divergence(d_spectrum.data(), d_bins, rows.data(), used.data(), count),
        least_misfit);
}

//! For each row of the state, weights on the bins and then a constant.
const std::vector<float>& state_costs::estimator(unsigned state)
{
    std::vector<float>& weights = d_estimators[state];
    if (!weights.empty())
        return weights;

    const float* inverse = &d_inverses[state * d_bins];
    std::vector<float> shares;
    for (int r = 0; r <= d_components; ++r)
        if (is_on(rows_in(state), r))
            for (int f = 0; f < d_bins; ++f)
                shares.push_back(row(r)[f] * inverse[f]);

    // The normal equations, with their right-hand sides, by Gauss-Jordan elimination.
    const int size = shares.size() / d_bins, width = size + d_bins + 1;
    std::vector<double> system(size * width);
    for (int i = 0; i < size; ++i) {
        double* equation = &system[i * width];
        for (int j = 0; j < size; ++j)
            equation[j] =
                simd::dot_over({ 0, d_bins }, &shares[i * d_bins], &shares[j * d_bins]);
        equation[i] += gain_ridge;
        for (int f = 0; f < d_bins; ++f)
            equation[size + f] = shares[i * d_bins + f] * inverse[f];
        equation[width - 1] = gain_ridge;
    }
    for (int i = 0; i < size; ++i)
        for (int j = 0; j < size; ++j) {
            const double factor = system[j * width + i] / system[i * width + i];
            for (int c = i; j != i && c < width; ++c)
                system[j * width + c] -= factor * system[i * width + c];
        }
    for (int i = 0; i < size; ++i)
        for (int c = size; c < width; ++c)
            weights.push_back(system[i * width + c] / system[i * width + i]);
    return weights;
}

gain_set state_costs::fit_gains(unsigned state)
{
    const std::vector<float>& weights = estimator(state);
    const int stride = d_bins + 1;
    gain_set sums, gains{};
    simd::row_products(weights.data(),
                       weights.size() / stride,
                       stride,
                       d_spectrum.data(),
                       d_bins,
                       sums.data());
    for (int r = 0, k = 0; r <= d_components; ++r)
        if (is_on(rows_in(state), r)) {
            gains[r] = sums[k] + weights[k * stride + d_bins];
            ++k;
        }
    return gains;
}

double state_costs::plain_excess() const
{
    return (simd::sum_over({ 0, d_bins }, d_spectrum.data()) - 2 * d_bins) * d_unit;
}

//! Student's t with ten degrees of freedom, since a packet's edge fits no state.
float state_costs::cumulant_cost(unsigned state, const gain_set& gains) const
{
    double cost = 0;
    for (std::size_t s = 0; s < d_splits.size(); ++s) {
        double error = d_moments[s].cumulant;
        for (int k = 0; k < d_components; ++k)
            if (is_on(state, k))
                error -= d_splits[s].cumulants[k] * gains[1 + k] * gains[1 + k];
        const double z =
            error / (d_splits[s].spread * d_moments[s].power * d_moments[s].power);
        if (std::isfinite(z * z))
            cost += 5.5 * std::log1p(z * z / 10);
    }
    return cost;
}

float state_costs::free_cost(unsigned state)
{
    gain_set gains;
    float cost = d_bins / 4 * std::log(misfit(state, gains));
    // A log-normal prior of 3 dB. Without it, on at a low gain would always beat off.
    for (int k = 0; k < d_components; ++k)
        if (is_on(state, k)) {
            const float level = std::log(gains[1 + k]);
            cost += 1 + level * level;
        }
    return cost + cumulant_cost(state, gains);
}

//! Switches one component at a time, from the best state at fixed gains, while that
//! helps.
void state_costs::descend(float* costs)
{
    unsigned best = std::min_element(costs, costs + states()) - costs;
    std::fill_n(costs, states(), infinity);
    costs[best] = free_cost(best);
    for (unsigned centre = states(); centre != best;) {
        centre = best;
        for (int k = 0; k < d_components; ++k) {
            const unsigned state = centre ^ (1u << k);
            if (costs[state] == infinity)
                costs[state] = free_cost(state);
            if (costs[state] < costs[best])
                best = state;
        }
    }
}

void state_costs::price(float* costs)
{
    const unsigned count = states();
    if (!d_usable) {
        std::fill_n(costs, count, infinity);
        costs[0] = 0;
        return;
    }
    if (d_free_gains && d_components <= exhaustive_components) {
        for (unsigned state = 0; state < count; ++state)
            costs[state] = free_cost(state);
        return;
    }
    fixed_misfits(0, count, costs);
    if (d_free_gains)
        return descend(costs);
    simd::scaled_logs(costs, count, d_bins / 4);
    if (!d_splits.empty())
        for (unsigned state = 0; state < count; ++state)
            costs[state] += cumulant_cost(state, unit_gains(state));
}

} // namespace gr::covsense::kernel
