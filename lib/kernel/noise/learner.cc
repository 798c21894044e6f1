// SPDX-License-Identifier: GPL-3.0-or-later
#include "learner.h"

#include "../spectrum/describe.h"
#include "../spectrum/standing.h"
#include "suspicion.h"

#include <Eigen/LU>

namespace gr::covsense::kernel {

namespace {

using suspicion::memory, suspicion::warm_up;
constexpr int longest_run = 32;

// Evidence, on the scale of band::evidence.
constexpr float undeniable = 10;
constexpr float unremarkable = 4;

bool is_power_of_two(std::int64_t count) { return (count & (count - 1)) == 0; }

} // namespace

noise_learner::noise_learner(const moment_layout& layout,
                             double samples,
                             double fresh,
                             bool has_offset)
    : d_layout(layout),
      d_grid(layout.spectrum_lags, layout.shape.real),
      d_samples(samples),
      d_fresh(fresh),
      d_scan(d_grid, samples * layout.shape.channels),
      d_spectrum(d_grid),
      d_noise(layout, d_grid)
{
    if (has_offset)
        d_dc_line = d_spectrum.dc_line();
}

void noise_learner::forget()
{
    d_count = d_run.count = 0;
    d_suspicion = 0;
    d_standing = false;
}

void noise_learner::begin(const observation& window)
{
    forget();
    if (!window.pulsed &&
        !holds_signal(window.spectrum, window.measured.matrix, 1 / window.variance) &&
        !one_channel_holds_signal(window))
        learn(window);
}

//! The mean over channels dilutes what only one of them hears.
bool noise_learner::one_channel_holds_signal(const observation& window)
{
    const Eigen::ArrayXXcf& lags = window.measured.autocorrelation;
    cells own;
    for (int c = 0; lags.cols() > 1 && c < lags.cols(); ++c) {
        d_spectrum(lags.col(c), own);
        if (stands_out(own, d_samples / window.variance * (d_grid.real ? 0.5 : 1)))
            return true;
    }
    return false;
}

bool noise_learner::holds_signal(const cells& spectrum,
                                 const cmatrix& matrix,
                                 double windows) const
{
    // Coupled antennas share up to about a third of their noise.
    const double samples = d_samples * windows * (d_grid.real ? 0.5 : 1);
    return std::sqrt(coherence(matrix, d_layout.shape.channels)) >
               0.4 + 3 / std::sqrt(samples) ||
           stands_out(spectrum, samples);
}

bool noise_learner::stands_out(cells shape, double samples) const
{
    if (d_dc_line.size()) {
        const int dc = d_grid.dc(),
                  beside = std::min(int(3 * d_grid.blur()), d_grid.per_cycle / 4);
        const float around = (shape[dc + beside] + shape[std::abs(dc - beside)]) / 2;
        const float offset =
            std::max(0.f, shape[dc] - around) / (d_dc_line[dc] - d_dc_line[dc + beside]);
        shape = (shape - offset * d_dc_line).max(shape.minCoeff());
    }
    return stands_above_floor(shape, samples) || has_cliff(shape, d_grid, samples);
}

void noise_learner::learn(const observation& window)
{
    ++d_count;
    const float weight = std::max<float>(1.f / d_count, d_fresh / memory),
                keep = 1 - weight;
    d_noise.spectrum = keep * d_noise.spectrum + weight * window.spectrum;
    d_noise.matrix =
        keep * d_noise.matrix + weight / window.power * window.measured.matrix;
    d_noise.power = keep * d_noise.power + weight * window.power;
    const float quick = std::max<float>(weight, d_fresh / 8);
    d_recent_power = (1 - quick) * d_recent_power + quick * window.power;
    d_squared_weights =
        keep * keep * d_squared_weights + weight * weight * window.variance;

    const bool young = d_count <= 2 * warm_up;
    if (young || d_count % 32 == 0) {
        d_noise.variance = std::min<float>(window.variance, d_squared_weights / d_fresh);
        d_noise.derive(d_layout);
    }
    // A standing signal is given no margin for chance, or one at the limit would flicker.
    if (young ? is_power_of_two(d_count) : d_count % 32 == 0)
        d_standing = holds_signal(d_noise.spectrum,
                                  d_noise.matrix,
                                  d_standing ? HUGE_VAL : 1 / d_noise.variance);
}

bool noise_learner::update(const observation& window,
                           float surprise,
                           bool antennas_changed)
{
    d_suspicion = suspicion::after(d_suspicion, surprise, d_fresh);
    if (d_suspicion > 0 || d_standing) {
        extend_run(window);
        if (outdated(window, antennas_changed)) {
            begin(window);
            return false;
        }
    }
    if ((d_suspicion == 0 && !d_standing) ||
        d_run.count >= (d_suspicion > 0 ? longest_run / d_fresh : 2))
        d_run.count = 0;

    if (!window.pulsed &&
        suspicion::allows_learning(d_suspicion, surprise, d_count * d_fresh))
        learn(window);
    return true;
}

void noise_learner::extend_run(const observation& window)
{
    if (d_run.count == 0)
        d_run = { cells::Zero(d_grid.size()) };
    d_run.spectrum += window.spectrum;
    d_run.power += window.power;
    d_run.variance += window.variance;
    d_run.coherence += coherence(window.measured.matrix, d_layout.shape.channels);
    ++d_run.count;
}

// The run's mean shows small changes; the window alone shows one that follows a burst.
bool noise_learner::outdated(const observation& window, bool antennas_changed)
{
    const float count = d_run.count, windows = std::max<float>(1, count * d_fresh);
    if (antennas_changed && count >= 2)
        return d_run.coherence / count <
               0.4f * coherence(d_noise.matrix, d_layout.shape.channels);
    if (antennas_changed)
        return false;
    if (is_power_of_two(d_run.count))
        return explained(d_run.spectrum / count,
                         d_run.power / count,
                         d_run.variance / count / windows);
    const bool unlike_run =
        std::abs(std::log(window.power * count / d_run.power)) > 0.15f;
    return unlike_run && d_run.count % 4 == 3 &&
           explained(window.spectrum, window.power, window.variance);
}

bool noise_learner::explained(const cells& spectrum, float power, float variance)
{
    const scatter spread{ variance * d_noise.spectral_inflation, d_noise.variance };
    return signal_left(spectrum, power, spread) || wide_signal_left(spectrum, power) ||
           floor_moved(spectrum, power, spread);
}

//! Part of the background has sunk to the floor, and nothing else has changed.
bool noise_learner::signal_left(const cells& spectrum, float power, scatter spread)
{
    if (power > d_recent_power * (1 + std::sqrt(spread.window / d_samples)))
        return false;
    const band dip = d_scan.lowest(spectrum / d_noise.spectrum, spread);
    if (dip.evidence < undeniable)
        return false;
    const cells before = dip.outside * d_noise.spectrum;
    // The floor beneath a signal is known only roughly, and is lower at the band's ends.
    const cells floor = (0.8f * passband_floor(before))
                            .min(without_peaks(before, d_grid.size() * 3 / 8 | 1));
    return d_scan.highest(spectrum / spectrum.min(before).max(floor), spread).evidence <
           unremarkable;
}

//! What passed for the passband has sunk, and what passed for its roll-off has not.
bool noise_learner::wide_signal_left(const cells& spectrum, float power) const
{
    const float left = power / d_noise.power;
    if (left > 0.4f)
        return false;
    const cells ratio =
        smoothed(left * spectrum / d_noise.spectrum, d_grid.size() / 32 | 1);
    const float ends = std::min(ratio[0], ratio[ratio.size() - 1]);
    return ends > 2 * left && ratio.maxCoeff() < std::min(1.5f, 3 * ends);
}

//! The level moved, and the shape only as a floor does against the ADC's noise and spurs.
bool noise_learner::floor_moved(const cells& spectrum, float power, scatter spread)
{
    const cells ratio = spectrum / d_noise.spectrum;
    const float evidence = d_scan.highest(ratio, spread).evidence;
    if (evidence < undeniable)
        return false;
    const float level = floor_level(ratio, d_scan.cell_variance());
    const float moved = level * power / d_noise.power;
    // A strong signal lifts the floor by leaking, or lowers it through the receiver's
    // AGC.
    if (std::abs(std::log(moved)) < 0.12f || level < 0.4f)
        return false;

    // A floor rises everywhere. Beside a wide signal some of it stays where it was.
    const int size = d_grid.size();
    const float least = smoothed(ratio, size / 8 | 1).minCoeff() * power / d_noise.power;
    if (moved > 1 && least < std::pow(moved, 0.3f))
        return false;

    const cells floor =
        without_peaks(d_noise.spectrum, std::max(d_grid.spur_width(), size / 16) | 1);
    const cells spurs = (d_noise.spectrum - floor) * level;

    // Fit the floor's new share against the flat part, and its new tilt.
    Eigen::MatrixXf basis(size, 3);
    basis << cells::Ones(size), floor.mean() / smoothed(floor, size / 16 | 1),
        cells::LinSpaced(size, -1, 1);
    const Eigen::VectorXf plain = (spurs < 0.3f * level * floor).cast<float>();
    const Eigen::MatrixXf weighted = plain.asDiagonal() * basis;
    Eigen::Matrix3f normal = weighted.transpose() * basis;
    normal.diagonal().tail(2).array() += 1e-3f * size;
    const Eigen::Vector3f fit =
        normal.inverse() * (weighted.transpose() * (ratio / level).matrix());
    const float most = std::min(10.f, std::max(moved, 1 / moved));
    const cells new_floor = level * floor * (basis * fit).array().max(1 / most).min(most);
    const cells expected =
        spectrum.min(new_floor + spurs * std::clamp(1 / moved, 1.f, most)).max(new_floor);
    return d_scan.highest(spectrum / expected, spread).evidence <
           std::min(unremarkable, evidence / 6);
}

} // namespace gr::covsense::kernel
