// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace gr::covsense::kernel {

//! The price in nats of switching one component on or off.
constexpr float toggle_cost = 4;
constexpr int max_components = 9;

//! What the fourth cumulant in one band says about which components are on.
struct cumulant_model {
    //! What each component adds to the cumulant.
    std::vector<double> cumulants;
    //! The cumulant's standard deviation, over the square of the band's power.
    double spread = 1;
};

//! A slot's spectrum is the floor plus the components that are on.
struct activity_model {
    //! Positive, and a multiple of 16 bins.
    std::vector<float> floor;
    //! One spectrum after another.
    std::vector<float> components;
    //! The transmitter of each component, from 0 to 7, or -1 if it is not reported.
    std::vector<int> owners;
    std::vector<cumulant_model> splits;
    //! Whether the level of the floor and of each component is fitted in every slot.
    bool free_gains = false;
};

struct band_moments {
    double power, cumulant;
};

struct slot_features {
    std::size_t slots;
    //! (slots, bins), with rows of NaN for bad slots.
    const float* spectra;
    //! (slots, splits)
    const band_moments* moments;
};

struct component_path {
    //! Bit k is set while component k is on.
    std::vector<std::uint16_t> states;
    //! The Itakura-Saito divergence per bin of each slot from its state.
    std::vector<float> misfits;
    //! (slots, 1 + components): the floor's, then each component's, which is 0 while off.
    std::vector<float> gains;
};

class state_costs;

//! Tells from slot spectra which transmitters are on. Bad slots read all off.
class COVSENSE_API activity_decoder
{
public:
    explicit activity_decoder(const activity_model& model);
    ~activity_decoder();

    //! The cheapest sequence of states, by Viterbi's algorithm.
    component_path track(const slot_features& features);
    //! A mask of transmitters for each slot, from the whole capture.
    std::vector<std::uint8_t> decode(const slot_features& features);
    //! The same from each slot and the mask before it alone.
    std::vector<std::uint8_t> decide(const slot_features& features,
                                     std::uint8_t previous);

private:
    unsigned owners_of(unsigned state) const;
    unsigned twins_in(unsigned state) const;
    double power_of(int owner, const float* gains) const;
    unsigned claimant(unsigned state, const float* gains) const;
    void load(const slot_features& features, std::size_t slot);

    activity_model d_model;
    std::unique_ptr<state_costs> d_costs;
    std::vector<double> d_powers;
    //! Pairs of components of two transmitters whose spectra are all but equal.
    std::vector<unsigned> d_twins;
};

//! E|y|^2 and E|y|^4 - 2 (E|y|^2)^2 - |E y^2|^2 of each slot, where y is the slot less
//! its mean, filtered to the bins set in \p band. These ascend from -1/2.
COVSENSE_API std::vector<band_moments> measure_band(const std::complex<float>* samples,
                                                    std::size_t slots,
                                                    int slot,
                                                    const std::vector<bool>& band);

} // namespace gr::covsense::kernel
