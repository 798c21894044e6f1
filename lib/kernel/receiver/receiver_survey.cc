// SPDX-License-Identifier: GPL-3.0-or-later
// The receiver as its first frames show it.
#include "receiver_model.h"

#include "../spectrum/spectrum.h"

namespace gr::covsense::kernel {

using namespace constants;

namespace {

//! The higher of the means to each side, which keeps a passband's shoulders.
cells upper_mean(const cells& values, int side)
{
    const cells mean = smoothed(values, 2 * side + 1);
    const int size = int(values.size());
    cells upper = mean;
    upper.head(size - side) = upper.head(size - side).max(mean.tail(size - side));
    upper.tail(size - side) = upper.tail(size - side).max(mean.head(size - side));
    return upper;
}

//! Whether a peak of a covariance's spectrum has a flatter top than a tone's, which is
//! nearly a Gaussian's with a standard deviation of 1 / 3.4 of the blur.
bool is_blunt(const mean_spectrum& seen,
              const cells& floor,
              span bins,
              const frame_grid& grid)
{
    int top = 0;
    bins.of(seen.power - floor).maxCoeff(&top);
    top += bins.low;
    if (top == 0 || top == grid.bins - 1)
        return false;
    const Eigen::Array3f excess =
        (seen.power - floor).segment<3>(top - 1).max(1e-3f * floor[top]);
    const float curvature = std::log(excess[1] / excess[0] * excess[1] / excess[2]),
                of_tone = std::pow(3.4f / grid.blur, 2.f),
                error = std::sqrt(floor[top] / excess[1] / grid.dof(seen.frames[top], 1));
    return curvature + 4 * error < 0.85f * of_tone;
}

} // namespace

float receiver_model::widest_spur(float bin, const cells& floor, span bins) const
{
    return d_grid.near_dc(bin) ? floor.sum() / 4 : d_measurable * bins.of(floor).mean();
}

bool receiver_model::is_wider_than_a_spur(span bins, const close_look& look) const
{
    const cells now = floor();
    return look
        .is_wide(bins,
                 now + spurs(),
                 bins.of(now).mean(),
                 widest_spur(bins.centre(), now, bins))
        .value_or(false);
}

std::optional<steady_line> receiver_model::line_in(const mean_spectrum& seen,
                                                   const cells& floor,
                                                   span bins,
                                                   const close_look* look) const
{
    const cells& power = seen.power;
    const cells excess = (bins.of(power) - bins.of(floor)).max(0);
    const float sum = excess.sum();
    if (!(sum > 0))
        return {};
    const float bin =
        bins.low +
        (excess * cells::LinSpaced(bins.width(), 0, bins.width() - 1)).sum() / sum;
    // A covariance's spectrum leaks, so a narrow filter's passband looks like a peak.
    const bool is_filter =
        !d_grid.of_samples &&
        bins.of(power).maxCoeff() > from_db(frame_leakage_db) * power.minCoeff();
    // A tilted floor's high end leaks round to its low.
    const bool is_own =
        ((d_grid.keeps_offset || is_filter) && std::abs(bin - d_grid.dc()) < 1) ||
        ((bins.low == 0 || bins.high == d_grid.bins) &&
         sum < floor[bins.low == 0 ? d_grid.bins - 2 : 1]);
    const float beneath = bins.of(floor).mean();
    const float least = widest_spur(bin, floor, bins);
    if (!is_own && (sum * (d_grid.real ? 2 : 1) > floor.sum() ||
                    (!d_grid.of_samples && sum > std::max(least, floor.sum() / 8) &&
                     is_blunt(seen, floor, bins, d_grid)) ||
                    (look && look->is_wide(bins, power, beneath, least)
                                 .value_or(bins.of(d_wide_peaks).any()))))
        return {};
    return steady_line{ bin, bins };
}

void receiver_model::survey_declared(const mean_spectrum& quiet)
{
    const floor_fit fit =
        fit_floor({ d_declared, cells::Constant(d_grid.bins, floor_memory) }, d_grid);
    cells floor = d_declared;
    for (const span peak : fit.peaks)
        peak.of(floor) = peak.of(fit.floor).min(peak.of(d_declared));
    // Signals may cover most of the band, so the level is that of its quietest parts.
    const int width = d_grid.bins_in(1. / gain_bands);
    const cells ratio = smoothed(quiet.power / d_declared, width);
    std::vector<float> passed;
    for (int f = 0; f < d_grid.bins; ++f)
        if (floor[f] > fit.passband_level / 4)
            passed.push_back(ratio[f]);
    const float dof = d_grid.dof(quantile_of(quiet.frames, 0.5f), width);
    const float level =
        d_level_known ? 1
                      : std::min(quantile_of(passed, 0.5f),
                                 quantile_of(passed, 0.05f) / gamma_quantile(dof, -3));
    d_floor = floor * level;
    d_spurs = (d_declared - floor) * level;
    d_frames = d_trust =
        cells::Constant(d_grid.bins, std::min<float>(d_declared_frames, floor_memory));
}

floor_fit receiver_model::fit_survey(const mean_spectrum& quiet, const close_look* look)
{
    floor_fit fit = fit_floor(quiet, d_grid, ripple());
    // Echoes make humps all over a wide signal, which leave nothing to look at between.
    // One hump alone is a signal on the floor.
    const auto passband = fit.floor > fit.passband_level / 4;
    const flags humps = fit.covered && passband;
    int widest = 0;
    each_run(humps, [&](span run) { widest = std::max(widest, run.width()); });
    const bool humpy =
        2 * humps.count() > passband.count() && 4 * widest < 3 * humps.count();
    const cells outline =
        humpy ? (quiet.power < capture_ratio * fit.floor).select(quiet.power, fit.floor)
              : fit.floor;
    d_modulated = (look && look->modulated(outline, fit.passband_level));
    if (d_modulated) {
        // What fills the whole band hides the floor, which is put 10 dB under it.
        const float top = fit.passband_level;
        // Far under that there is only the stopband of the user's filter.
        if (floor_fit bare = fit_floor(quiet, d_grid, ripple_db, true);
            bare.passband_level * from_db(widest_range_db) > top)
            fit = std::move(bare);
        if (fit.floor.maxCoeff() > top / 2) {
            fit.covered = fit.covered || fit.floor > top / 10;
            fit.floor = fit.floor.min(top / 10);
        }
        fit.peaks.erase(std::remove_if(fit.peaks.begin(),
                                       fit.peaks.end(),
                                       [&](span peak) {
                                           return peak.of(outline).minCoeff() > top / 4;
                                       }),
                        fit.peaks.end());
    }
    return fit;
}

//! Each narrow peak is a line of the receiver or a standing signal.
void receiver_model::find_lines(const mean_spectrum& quiet,
                                floor_fit fit,
                                const close_look* look)
{
    const float frames = quantile_of(quiet.frames, 0.25f);
    flags wide_peaks = flags::Zero(d_grid.bins);
    // Lines that together outweigh the noise of the whole band are a pulse train's.
    cells peaks = cells::Zero(d_grid.bins);
    for (const span peak : fit.peaks)
        peaks[int(peak.centre())] = std::clamp(
            (peak.of(quiet.power) - peak.of(d_floor)).sum(), 0.f, d_floor.sum() / 3);
    const int near = d_grid.bins_in(1. / 8);
    const cells crowd = smoothed(peaks, near) * near * (d_grid.real ? 2 : 1);
    const auto crowded = [&](span peak) {
        return d_grid.of_samples && crowd[int(peak.centre())] > 0.8f * d_floor.sum();
    };
    flags train = flags::Zero(d_grid.bins);
    for (const span peak : fit.peaks)
        peak.of(train) = crowded(peak);
    fit.peaks.erase(std::remove_if(fit.peaks.begin(), fit.peaks.end(), crowded),
                    fit.peaks.end());
    d_inferred = d_signals = fit.covered;
    // Among many spurs, a weak peak is likely one more, whatever its shape.
    d_measurable = 0;
    const int tones = look && look->resolves_lines()
                          ? std::count_if(fit.peaks.begin(),
                                          fit.peaks.end(),
                                          [&](span peak) {
                                              return line_in(quiet, d_floor, peak, look);
                                          })
                          : 0;
    d_measurable = measurable_line * std::clamp(tones / 2.f - 0.5f, 1.f, 4.f);
    each_run(fit.covered, [&](span run) {
        run.of(d_wide) =
            frames >= batch_frames && run.width() > d_grid.line_width() &&
            (run.of(quiet.power) / run.of(d_floor) - 1).sum() > 1.5f * d_measurable &&
            std::none_of(fit.peaks.begin(), fit.peaks.end(), [&](span peak) {
                return peak.shared(run) > 0;
            });
    });
    for (const span peak : fit.peaks)
        if (const auto line = line_in(quiet, d_floor, peak, look); !line) {
            peak.of(wide_peaks) = peak.of(d_wide) = true;
        } else {
            peak.of(d_inferred) = peak.of(d_signals) = false;
            d_lines.push_back(*line);
            peak.of(d_spurs) = (peak.of(quiet.power) - peak.of(d_floor)).max(0);
        }
    d_wide = d_wide || train;
    d_wide_peaks = wide_peaks;
}

void receiver_model::survey(const mean_spectrum& quiet,
                            const close_look* look,
                            float step)
{
    d_lines.clear();
    d_before.resize(0);
    d_unrisen.reset();
    if (!look || !look->resolves_lines() || !d_wide_peaks.size())
        d_wide_peaks.setZero(d_grid.bins);
    d_signals.setZero(d_grid.bins);
    d_inferred = d_wide = d_signals;
    d_flicker = learns() && quiet.power.mean() < step * step / 2 ? step * step / 2 : 0;
    d_allowed.flutter = d_flicker > 0 ? flicker_range : gain_flutter;
    d_gain = 1;
    d_low_frames = d_ceiling_frames = d_batches = d_calm_batches = d_unsettled = 0;
    if (!learns()) {
        survey_declared(quiet);
        d_signals = true;
    } else {
        floor_fit fit = fit_survey(quiet, look);
        // Few frames need more bins for a floor that is good to a tenth.
        const float frames = quantile_of(quiet.frames, 0.25f);
        const int side = std::min(int(64 / (frames * d_grid.looks)), d_grid.bins / 16);
        d_floor = upper_mean(fit.floor, side);
        // Where a signal left only a few, they are ragged, and were picked for being low.
        const flags glimpsed = quiet.frames < std::min<float>(batch_frames, frames / 8);
        d_floor =
            glimpsed.select(d_floor.max(broad_part(fit.floor, frames, d_grid)), d_floor);
        d_spurs = cells::Zero(d_grid.bins);
        d_frames = fit.covered.select(inferred_frames, quiet.frames);
        d_trust = fit.covered.select(
            inferred_frames, quiet.frames * d_grid.dof(1, 2 * side + 1) / d_grid.looks);
        find_lines(quiet, fit, look);
    }
    derive();
    d_lowest_power = d_power;
}

} // namespace gr::covsense::kernel
