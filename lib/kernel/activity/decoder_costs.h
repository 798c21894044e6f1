// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/activity_decoder.h>

#include <array>

namespace gr::covsense::kernel {

//! The floor's gain, then each component's.
using gain_set = std::array<float, 1 + max_components>;

inline bool is_on(unsigned state, int bit) { return (state >> bit) & 1; }

inline gain_set unit_gains(unsigned state)
{
    gain_set gains{ 1 };
    for (int k = 0; k < max_components; ++k)
        gains[1 + k] = is_on(state, k);
    return gains;
}

//! How badly each on/off state of the components explains one slot.
class state_costs
{
public:
    explicit state_costs(const activity_model& model);

    int components() const { return d_components; }
    unsigned states() const { return 1u << d_components; }

    //! Sets the slot that the other members describe.
    void load(const float* spectrum, const band_moments* moments);
    bool usable() const { return d_usable; }

    //! Each state's cost in nats. With free gains, unpromising states may be infinite.
    void price(float* costs);
    //! Gives the gains too, which are 1 or 0 unless they are free.
    float misfit(unsigned state, gain_set& gains);
    //! Least squares with the state's own spectrum as the scale of the errors.
    gain_set fit_gains(unsigned state);
    //! The slot's power less twice the floor's, summed over the bins, in the model's
    //! units.
    double plain_excess() const;

private:
    const float* row(int index) const { return &d_rows[index * d_bins]; }
    void fixed_misfits(unsigned first, unsigned count, float* out) const;
    float free_cost(unsigned state);
    float cumulant_cost(unsigned state, const gain_set& gains) const;
    void descend(float* costs);
    const std::vector<float>& estimator(unsigned state);

    int d_bins, d_components;
    bool d_free_gains;
    std::vector<cumulant_model> d_splits;
    //! The floor's mean. Spectra are held relative to it, so that floats have the range.
    double d_unit;
    //! The floor, then the components.
    std::vector<float> d_rows;
    //! Half way to the weakest transmitter that doubles the floor in every bin.
    float d_most_floor_gain;
    //! For each state, one over its spectrum, and the mean of its logarithm.
    std::vector<float> d_inverses, d_mean_logs;
    std::vector<std::vector<float>> d_estimators;

    std::vector<float> d_spectrum;
    const band_moments* d_moments = nullptr;
    float d_mean_log = 0;
    bool d_usable = false;
};

} // namespace gr::covsense::kernel
