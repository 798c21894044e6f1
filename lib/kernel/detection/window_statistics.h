// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/background.h"
#include "../spectrum/array_bands.h"
#include "../threshold/null_distribution.h"
#include "custom_statistic.h"
#include "statistics.h"

//! The two kinds of statistic of a window against a background, and their null
//! distributions.
namespace gr::covsense::kernel {

//! The "auto" method: the strongest evidence in any band, of power or of coherence
//! between antennas.
class scan_statistic
{
public:
    //! With \p wary_of_dc, changes at 0 Hz count less, for the drift that is left there.
    scan_statistic(const moment_layout& layout, double samples, bool wary_of_dc);

    double operator()(const observation& window, const background& noise);

    //! Of the last window: the coherence of its whitened channels, and whether that and
    //! not its spectrum gave the statistic.
    float coherence() const { return d_coherence; }
    bool antennas_decided() const
    {
        return d_layout.spectrum_lags == 1 || d_between > d_within;
    }
    band_scan& scan() { return d_scan; }

private:
    double spatial_evidence(const observation& window, const background& noise);

    const moment_layout d_layout;
    const double d_samples;
    band_scan d_scan;
    cells d_trust, d_clear_of_dc, d_weights, d_ratio;
    array_bands d_bands;
    cmatrix d_white, d_work;
    double d_between = -HUGE_VAL;
    float d_within = 0;
    float d_coherence = 0;
};

//! Any other method: a statistic of the whitened matrix.
class method_statistic
{
public:
    //! A signal model is whitened by \p noise as it is now.
    method_statistic(const sensing_settings& settings,
                     const background& noise,
                     bool level_known);

    //! The matrix that the statistic is taken of.
    const cmatrix& whitened(const observation& window, const background& noise);
    double operator()(const observation& window, const background& noise)
    {
        return d_statistic.of(whitened(window, noise));
    }
    //! The user's own, which takes matrices in stacks and not from operator(), or null.
    custom_statistic* custom() const { return d_custom.get(); }
    bool uses_level() const { return d_statistic.uses_level; }
    //! It can see signals that the scan cannot.
    bool informed() const { return uses_level() || d_setup.signal.size(); }
    std::shared_ptr<const null_distribution> null() const;

private:
    method_setup d_setup;
    std::shared_ptr<custom_statistic> d_custom;
    matrix_statistic d_statistic;
    cmatrix d_white, d_work;
};

std::shared_ptr<const null_distribution> null_of_scan(const moment_layout& layout,
                                                      double samples,
                                                      bool from_matrices,
                                                      bool wary_of_dc);

} // namespace gr::covsense::kernel
