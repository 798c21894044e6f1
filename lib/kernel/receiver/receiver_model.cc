// SPDX-License-Identifier: GPL-3.0-or-later
#include "receiver_model.h"

#include "../simd/cells.h"
#include "../spectrum/spectrum.h"

#include <utility>

namespace gr::covsense::kernel {

namespace {

using namespace constants;
//! What frames of the profile's noise hold on average.
cells spectrum_of(const noise_profile& profile, const frame_grid& grid, bool of_samples)
{
    const Eigen::Map<const Eigen::ArrayXXcf> all(
        profile.autocorrelation.data(), noise_profile::lags, profile.channels);
    const cell_grid lag_grid(grid.bins / 2, false);
    fft transform(grid.bins);
    for (int k = 0; k < (of_samples ? noise_profile::lags
                                    : std::min(lag_grid.lags, noise_profile::lags));
         ++k) {
        // The autocorrelation of Hann's window, or the taper of the lags.
        const double x = double(k) / grid.bins;
        const double taper = of_samples ? ((1 - x) * (2 + std::cos(2 * pi * x)) +
                                           1.5 * std::sin(2 * pi * x) / pi) /
                                              3
                                        : lag_grid.taper(k);
        const cfloat mean =
            (all.row(k) / all.row(0).real()).mean() * all.row(0).real().mean();
        transform.in()[k] = mean * float(taper * (k ? 2 : 1) * (k % 2 ? -1 : 1) /
                                         (1 - double(k) / noise_profile::piece));
    }
    const cells power =
        Eigen::Map<const Eigen::ArrayXcf>(transform.run(), grid.bins).real();
    return power.max(1e-7f * power.maxCoeff());
}

} // namespace

receiver_model::receiver_model(const frame_grid& grid,
                               const noise_setting& noise,
                               bool fixed_gain)
    : d_grid(grid), d_fixed_gain(fixed_gain)
{
    if (const auto* profile = std::get_if<noise_profile>(&noise)) {
        d_declared = spectrum_of(*profile, grid, grid.of_samples);
        d_declared_frames = float(profile->samples) / grid.hop;
    } else if (declared_white(noise)) {
        const auto* power = std::get_if<double>(&noise);
        d_level_known = power;
        d_declared = cells::Constant(grid.bins, power ? *power : 1);
        d_declared_frames = HUGE_VALF;
    }
}

bool receiver_model::may_be_line(span bins, float excess) const
{
    return learns() && bins.width() <= 2 * d_grid.line_width() &&
           excess * bins.of(d_unit).mean() < 1;
}

void receiver_model::derive()
{
    ++d_shape_serial;
    // Taking out the offset takes some of the noise there, by no steady share.
    if (const int dc = d_grid.dc(); d_grid.of_samples)
        d_floor.segment(dc - 1, 3) = std::max(d_floor[dc - 2], d_floor[dc + 2]);
    const cells outline = smoothed(d_floor, d_grid.bins_in(1. / 64));
    const float level = (outline / outline.maxCoeff() * outline).sum() /
                        (outline / outline.maxCoeff()).sum();
    d_passband = (outline > level / 4).cast<float>();
    d_passband_share = d_passband.mean();
    d_floor = d_floor.max(1e-9f * level);
    d_power = d_floor.mean();
    d_spur_power = d_spurs.mean();

    // The margin that all bins need is left to the finder, so that noise reads 1.
    const cells margin = 1 + floor_margin * (d_trust * d_grid.looks).rsqrt();
    d_allowed.margin =
        std::max(margin.minCoeff() - 1, floor_margin / std::sqrt(float(floor_memory)));
    d_allowed.margin +=
        (gain_flutter - 1) * std::pow(float(d_unsettled) / settling_batches, 2.f);
    const cells expected = (d_floor + d_spurs) * margin / margin.minCoeff();
    // Whatever is rough in the floor is weak spurs, which wander as strong ones do.
    const cells rough = smoothed(d_floor, 3);
    const cells bumps = (rough - without_peaks(rough, 2 * d_grid.line_width() + 1) *
                                     (2 * margin - 1).square())
                            .max(0);
    cells allowance = line_wander * smoothed(d_spurs + bumps, d_grid.line_width()) +
                      ((flicker_range * d_floor)
                           .min(d_flicker)
                           .max(std::max(stopband * level, d_flicker / 3)) -
                       d_floor)
                          .max(0);
    for (const steady_line& line : d_lines)
        if (d_grid.near_dc(line.bin))
            line.bins.widened(1).within({ 0, d_grid.bins }).of(allowance) *= 2;
    if (d_grid.of_samples && expects_receiver())
        allowance.segment(d_grid.dc() - 1, 3) += outline[d_grid.dc()];
    d_scale = 1 / (expected + allowance);
    d_shift = allowance * d_scale;
    d_unit = (expected + allowance) / (d_power * d_grid.bins);
    d_gauge = (d_passband > 0 && allowance < d_floor &&
               d_trust > std::min(inferred_frames, d_trust.maxCoeff() / 2))
                  .select(1 / (d_floor + d_spurs), 0);
}

void receiver_model::whiten(const float* frame, float* out) const
{
    simd::scale_cells(
        frame, d_grid.bins, 1 / d_gain, d_scale.data(), d_shift.data(), out);
}

void receiver_model::learn(const mean_spectrum& quiet)
{
    absorb_gain();
    d_calm_batches = std::exchange(d_calm_revision, d_revision) == d_revision
                         ? std::min(d_calm_batches + 1, floor_memory)
                         : 0;
    if (learns()) {
        if (d_unsettled > 0 && quiet.frames.maxCoeff() >= batch_frames / 2) {
            cells ratio = (quiet.frames >= batch_frames / 2 && d_spurs == 0)
                              .select(quiet.power / d_floor, HUGE_VALF);
            // Taking out an offset that has jumped leaves a notch, which is not the
            // floor's.
            ratio.segment(d_grid.dc() - 1, 3) = HUGE_VALF;
            const float typical =
                quantile_of(cells(ratio.isFinite().select(ratio, 1)), 0.5f);
            const cells change =
                broad_part(ratio.isFinite().select(ratio, typical), batch_frames, d_grid);
            d_floor *= 1 + (change - 1) / (settling_batches + 1 - d_unsettled--);
        }
        cells noise = d_floor + d_spurs;
        // What has sunk was a signal that passed for noise, or was inferred too high.
        for (const int width : { d_grid.line_width(),
                                 d_grid.bins_in(1. / 32, 3),
                                 d_grid.bins_in(1. / 8, 3) }) {
            const float low = gamma_quantile(d_grid.dof(batch_frames / 2, width), -5) /
                              std::sqrt(gain_flutter);
            if (smoothed((quiet.power - low * noise) * quiet.frames, width).minCoeff() >=
                0)
                continue;
            const cells frames = smoothed(quiet.frames, width);
            const cells seen = smoothed(quiet.power * quiet.frames, width) /
                               smoothed(noise * quiet.frames, width).max(1e-37f);
            const auto sunk = (frames >= batch_frames / 2 && seen < low &&
                               quiet.frames >= batch_frames / 2)
                                  .eval();
            if (d_flicker == 0 && sunk.count() > 1) {
                d_frames = sunk.select(d_frames.min(4 * inferred_frames), d_frames);
                d_inferred = d_inferred || sunk;
                d_revision += (sunk.cast<float>() * noise * (1 - seen)).sum() >
                              0.01f * d_floor.sum();
                // A bin that was right does not sink with its neighbours.
                const cells measured =
                    smoothed(quiet.power * quiet.frames, width) / frames.max(1);
                noise = sunk.select((noise * seen).max(noise.min(measured)), noise);
            }
        }
        // What no track covered may still be a signal, which the finder took for a ghost.
        const float most =
            gain_flutter * gamma_quantile(d_grid.dof(batch_frames / 2, 1), 4);
        const bool is_known = d_unsettled == 0 && d_flicker == 0;
        const cells frames = (quiet.power > (is_known ? most : HUGE_VALF) * noise &&
                              d_spurs == 0 && !d_inferred)
                                 .select(0, quiet.frames);
        d_frames += frames;
        if (d_unsettled <= settling_batches - 2)
            d_inferred =
                d_inferred && (d_frames < 8 * inferred_frames || quiet.frames == 0);
        noise += (quiet.power - noise) * frames / d_frames.max(1);
        d_frames = d_frames.min(floor_memory);
        d_trust = d_frames.max(inferred_frames);
        d_floor = (d_spurs > 0).select(d_floor.min(noise), noise);
        d_spurs = noise - d_floor;
        if (++d_batches % (floor_memory / batch_frames / 2) == 0)
            drop_what_faded_in();
    }
    d_lowest_power = std::min(d_lowest_power, d_power);
    if (d_fixed_gain && d_power > 2 * d_lowest_power) {
        d_floor *= d_lowest_power / d_power;
        ++d_revision;
    }
    derive();
}

//! What rises too slowly for the finder shows in the floor's shape in the end.
void receiver_model::drop_what_faded_in()
{
    // Whatever the survey let pass must pass again.
    const cells frames = d_trust.min(d_grid.horizon());
    const floor_fit fit = fit_floor({ d_floor, frames }, d_grid, 1.3f * ripple());
    for (const span peak : fit.peaks)
        if ((peak.of(d_floor) / peak.of(fit.floor) - 1).sum() < measurable_line) {
            d_lines.push_back({ peak.centre(), peak });
            peak.of(d_spurs) += (peak.of(d_floor) - peak.of(fit.floor)).max(0);
        }
    // Nothing was learned where other signals hide the floor, however it is shaped.
    each_run(fit.covered, [&](span run) {
        if (2 * run.of(d_inferred).count() <= run.width()) {
            run.of(d_floor) = run.of(fit.floor);
            ++d_revision;
        }
    });
}

bool receiver_model::accept_floor(const mean_spectrum& recent,
                                  span bins,
                                  float excess,
                                  bool standing,
                                  const close_look* look)
{
    absorb_gain();
    floor_fit fit = fit_floor(recent, d_grid, ripple_db / 3);
    const cells outline = smoothed(d_floor, d_grid.bins_in(1. / 8));
    cells floor =
        outline *
        broad_part(fit.floor / outline, quantile_of(recent.frames, 0.5f), d_grid);
    // What a standing signal hid or bent is surveyed as the rest was.
    if (!standing && surveyed_signal(bins.widened(bins.width()).within(d_grid.usable())))
        floor = floor.max(
            smoothed(fit_floor(recent, d_grid).floor, 2 * d_grid.line_width() + 1));
    // Far more than has shown is a wide signal that covers it, and passed for the
    // passband.
    if ((bins.of(floor) / bins.of(d_floor)).mean() > 2 * (1 + excess))
        return false;
    if (!standing && bins.width() <= 2 * d_grid.line_width() &&
        std::none_of(fit.peaks.begin(), fit.peaks.end(), [&](span peak) {
            return peak.shared(bins) > 0;
        }))
        fit.peaks.push_back(bins);
    cells left = recent.power - floor.max(d_floor);
    std::vector<steady_line> found;
    for (const span peak : fit.peaks)
        if (const auto line = peak.shared(bins) > 0 ? line_in(recent, floor, peak, look)
                                                    : std::nullopt) {
            found.push_back(*line);
            peak.widened(1).within({ 0, d_grid.bins }).of(left) = 0;
        }
    if (bins.of(left).sum() > (bins.of(recent.power) - bins.of(d_floor)).sum() / 3)
        return false;
    bins.of(d_floor) = bins.of(d_floor).max(bins.of(floor));
    bins.of(d_inferred) = false;
    for (const steady_line& line : found) {
        if (!(line.bins.of(d_spurs) > 0).any())
            d_lines.push_back(line);
        line.bins.of(d_spurs) =
            (line.bins.of(recent.power) - line.bins.of(d_floor)).max(0);
    }
    ++d_revision;
    derive();
    return true;
}

} // namespace gr::covsense::kernel
