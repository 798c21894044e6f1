// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"
#include "../simd/slots.h"
#include "decoder_costs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gr::covsense::kernel {

namespace {

constexpr int max_transmitters = 8;
constexpr double twin_cosine = 0.99;

const activity_model& validated(const activity_model& model)
{
    const std::size_t bins = model.floor.size(), count = model.owners.size();
    require(bins > 0 && bins % 16 == 0, "bins", bins, "must be a multiple of 16");
    require(count <= max_components, "components", count, "at most ", max_components);
    require(model.components.size() == count * bins,
            "components",
            model.components.size(),
            "must be one spectrum for each owner");
    for (const float value : model.floor)
        require(std::isfinite(value) && value > 0, "floor", value, "must be positive");
    for (const float value : model.components)
        require(std::isfinite(value) && value >= 0, "components", value, "must be power");
    for (const int owner : model.owners)
        require(owner >= -1 && owner < max_transmitters, "owners", owner, "from -1 to 7");
    for (const cumulant_model& split : model.splits)
        require(split.cumulants.size() == count,
                "cumulants",
                split.cumulants.size(),
                "must be one for each component");
    return model;
}

//! The cost of reaching any state that differs in the bits of the index.
std::vector<float> toggle_costs(unsigned states)
{
    std::vector<float> costs(states);
    for (unsigned bits = 1; bits < states; ++bits)
        costs[bits] = costs[bits / 2] + toggle_cost * (bits % 2);
    return costs;
}

template <class Cost>
unsigned cheapest(unsigned states, Cost cost_of)
{
    unsigned best = 0;
    float least = cost_of(0);
    for (unsigned state = 1; state < states; ++state)
        if (const float cost = cost_of(state); cost < least) {
            least = cost;
            best = state;
        }
    return best;
}

} // namespace

activity_decoder::activity_decoder(const activity_model& model)
    : d_model(validated(model)), d_costs(std::make_unique<state_costs>(model))
{
    const std::size_t bins = model.floor.size();
    for (auto row = model.components.begin(); row != model.components.end(); row += bins)
        d_powers.push_back(std::accumulate(row, row + bins, 0.0));

    const auto product = [&](std::size_t j, std::size_t k) {
        const float *a = &model.components[j * bins], *b = &model.components[k * bins];
        return std::inner_product(
            a, a + bins, b, 0.0, std::plus(), std::multiplies<double>());
    };
    for (std::size_t k = 0; k < model.owners.size(); ++k)
        for (std::size_t j = 0; j < k; ++j)
            if (model.owners[j] != model.owners[k] &&
                product(j, k) > twin_cosine * std::sqrt(product(j, j) * product(k, k)))
                d_twins.push_back(1u << j | 1u << k);
}

activity_decoder::~activity_decoder() = default;

unsigned activity_decoder::owners_of(unsigned state) const
{
    unsigned mask = 0;
    for (int k = 0; k < d_costs->components(); ++k)
        if (is_on(state, k) && d_model.owners[k] >= 0)
            mask |= 1u << d_model.owners[k];
    return mask;
}

//! The transmitters whose gains cannot be fitted in this state, since a twin is on too.
unsigned activity_decoder::twins_in(unsigned state) const
{
    unsigned twins = 0;
    for (const unsigned pair : d_twins)
        if ((state & pair) == pair)
            twins |= pair;
    return owners_of(twins);
}

double activity_decoder::power_of(int owner, const float* gains) const
{
    double power = 0;
    for (int k = 0; k < d_costs->components(); ++k)
        if (d_model.owners[k] == owner)
            power += gains[1 + k] * d_powers[k];
    return power;
}

//! A hopper's or a sweep's slot may have the power of a component but the shape of none.
//! It goes to the transmitter in this state that fits best, and not to nobody.
unsigned activity_decoder::claimant(unsigned state, const float* gains) const
{
    int best = -1;
    for (int k = 0; k < d_costs->components() && !d_model.free_gains; ++k)
        if (is_on(state, k) && d_model.owners[k] >= 0 &&
            d_costs->plain_excess() > d_powers[k] / 2 &&
            (best < 0 || gains[1 + k] > gains[1 + best]))
            best = k;
    return best < 0 ? 0 : 1u << d_model.owners[best];
}

void activity_decoder::load(const slot_features& features, std::size_t slot)
{
    d_costs->load(features.spectra + slot * d_model.floor.size(),
                  features.moments + slot * d_model.splits.size());
}

component_path activity_decoder::track(const slot_features& features)
{
    const unsigned states = d_costs->states();
    const std::size_t slots = features.slots, rows = 1 + d_costs->components();
    std::vector<float> totals(slots * states), arrivals(states);
    for (std::size_t t = 0; t < slots; ++t) {
        float* total = &totals[t * states];
        load(features, t);
        d_costs->price(total);
        for (unsigned state = 0; state < states; ++state)
            arrivals[state] = total[state] += arrivals[state];
        simd::allow_toggles(arrivals.data(), states, toggle_cost);
        const float offset = arrivals[0]; // keeps the totals small, and so precise
        for (float& cost : arrivals)
            cost -= offset;
    }

    component_path path{ std::vector<std::uint16_t>(slots),
                         std::vector<float>(slots, NAN),
                         std::vector<float>(slots * rows) };
    const std::vector<float> toggles = toggle_costs(states);
    for (std::size_t t = slots; t-- > 0;) {
        const float* total = &totals[t * states];
        const float weight = t + 1 < slots;
        const unsigned next = path.states[std::min(t + 1, slots - 1)];
        path.states[t] = cheapest(states, [&](unsigned state) {
            return total[state] + weight * toggles[state ^ next];
        });
        load(features, t);
        if (d_costs->usable()) {
            gain_set gains;
            path.misfits[t] = d_costs->misfit(path.states[t], gains);
            std::copy_n(gains.begin(), rows, &path.gains[t * rows]);
        }
    }
    return path;
}

std::vector<std::uint8_t> activity_decoder::decode(const slot_features& features)
{
    const component_path path = track(features);
    const std::size_t slots = features.slots, rows = 1 + d_costs->components();
    std::vector<std::uint8_t> masks(slots);
    for (std::size_t t = 0; t < slots; ++t) {
        const std::size_t before = t - (t > 0), after = t + (t + 1 < slots);
        const unsigned here = owners_of(path.states[t]);
        const unsigned earlier = owners_of(path.states[before]);
        const unsigned later = owners_of(path.states[after]);
        masks[t] = here;
        // A run's ends, and its gaps of one slot, are on if they have half its power.
        const unsigned doubtful = here ^ (earlier & later);
        if (!doubtful || std::isnan(path.misfits[t]))
            continue;
        load(features, t);
        const unsigned state =
            path.states[t] | (path.states[before] & path.states[after]);
        const gain_set gains = d_costs->fit_gains(state);
        const gain_set nominal = unit_gains(state);
        for (int m = 0; m < max_transmitters; ++m) {
            if (!is_on(doubtful & ~twins_in(state), m))
                continue;
            const double full = is_on(earlier | later, m)
                                    ? std::max(power_of(m, &path.gains[before * rows]),
                                               power_of(m, &path.gains[after * rows]))
                                    : power_of(m, nominal.data());
            const bool on = power_of(m, gains.data()) > full / 2;
            masks[t] = (masks[t] & ~(1u << m)) | (on << m);
        }
        if (!masks[t])
            masks[t] = claimant(state, gains.data());
    }
    return masks;
}

std::vector<std::uint8_t> activity_decoder::decide(const slot_features& features,
                                                   std::uint8_t previous)
{
    static const std::vector<float> toggles = toggle_costs(1u << max_transmitters);
    // With free gains, half the usual power may be a whole slot of a weak packet.
    const double least_share = d_model.free_gains ? 0.2 : 0.5;
    const unsigned states = d_costs->states();
    std::vector<unsigned> owners(states);
    for (unsigned state = 0; state < states; ++state)
        owners[state] = owners_of(state);

    std::vector<float> costs(states);
    std::vector<std::uint8_t> masks(features.slots);
    for (std::size_t t = 0; t < features.slots; ++t) {
        load(features, t);
        d_costs->price(costs.data());
        const unsigned best = cheapest(states, [&](unsigned state) {
            return costs[state] + toggles[owners[state] ^ previous];
        });
        const gain_set gains = d_costs->fit_gains(best);
        const gain_set nominal = unit_gains(best);
        masks[t] = twins_in(best);
        for (int m = 0; m < max_transmitters; ++m)
            if (is_on(owners[best], m) &&
                power_of(m, gains.data()) > least_share * power_of(m, nominal.data()))
                masks[t] |= 1u << m;
        if (!masks[t])
            masks[t] = claimant(best, gains.data());
        previous = masks[t];
    }
    return masks;
}

} // namespace gr::covsense::kernel
