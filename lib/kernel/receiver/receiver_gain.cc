// SPDX-License-Identifier: GPL-3.0-or-later
// The receiver's gain, as it drifts and steps.
#include "receiver_model.h"

#include "../simd/cells.h"
#include "../spectrum/spectrum.h"

namespace gr::covsense::kernel {

using namespace constants;

void receiver_model::follow_gain(const float* frame, const cells& open)
{
    if (d_level_known || d_flicker > 0)
        return;
    const int width = d_grid.bins / gain_bands;
    part_values sums, counts, levels;
    simd::band_sums(frame,
                    d_gauge.data(),
                    open.data(),
                    gain_bands,
                    width,
                    sums.data(),
                    counts.data());
    int known = 0;
    for (int b = 0; b < gain_bands; ++b)
        if (sums[b] = counts[b] > 0.3f * width ? sums[b] / (counts[b] * d_gain) : 0;
            sums[b] > 0)
            levels[known++] = sums[b];
    if (d_ceiling_frames > 0 && --d_ceiling_frames == 0)
        d_before.resize(0);
    if (known < 3)
        return;
    levels = ascending(levels, known);
    const float dof = d_grid.dof(1, width);
    const float level =
        (levels[known / 2] + levels[(known - 1) / 2]) / 2 / gamma_quantile(dof, 0);
    if (d_unrisen && level * level * power() < d_unrisen->floor.mean())
        return take_back_rise();
    // A signal that passed for noise and has left lowers only part of the band.
    const float upper = levels[known - 1 - known / 4] / gamma_quantile(dof, 1.6f);
    const float step = std::max(d_allowed.flutter, gamma_quantile(dof * known / 1.6f, 4));

    // A step has to show over much of the band. A frame that holds it shows only part of
    // it.
    const bool broad = 2 * known > d_passband_share * gain_bands;
    if (d_unrisen && broad && --d_unrisen->frames_left == 0)
        d_unrisen.reset();
    d_low_frames =
        broad && level < 1 / step && levels[known - 1 - known / 4] < 1 / std::sqrt(step)
            ? d_low_frames + 1
            : 0;
    // Chance alone sets the quartiles this far apart.
    const float scatter = gamma_quantile(dof, 0.67f) / gamma_quantile(dof, -0.67f);
    const bool even = levels[known / 4] * std::min(2.f, scatter * std::sqrt(level)) >
                      levels[known - 1 - known / 4];
    const bool returned = broad && d_ceiling_frames > 0 && level > step && even &&
                          level * power() < d_allowed.flutter * d_ceiling;
    if (d_low_frames == 2 || returned)
        step_gain(level, Eigen::Map<cells>(sums.data(), gain_bands));
    else if (level < step && d_low_frames == 0)
        d_gain *= 1 + (std::max({ level, std::min(1.f, upper), 1 / step }) - 1) * known /
                          (gain_memory * d_passband_share * gain_bands);
}

// Spurs and the converter's own noise may or may not go with the gain, so they are put as
// high as either would leave them, and learned afresh.
void receiver_model::step_gain(float ratio, const cells& by_band)
{
    if (ratio < 1)
        allow_rise(1, d_grid.horizon());
    d_low_frames = 0;
    ++d_revision;
    absorb_gain();
    if (ratio > 1 && !d_before.size()) {
        if (!d_unrisen)
            d_unrisen = { d_floor, d_spurs, d_frames, d_inferred, d_unsettled };
        d_unrisen->frames_left = instant;
    }
    if (!learns()) {
        d_floor *= ratio;
        d_spurs *= ratio;
    } else if (ratio > 1 && d_before.size()) {
        // A gain that comes back brings its shape with it.
        const float share = ratio * d_power / d_before.mean();
        d_floor = (d_floor * ratio)
                      .min(d_before * std::max(1.f, share))
                      .max(d_before * std::min(1.f, share));
        if (share * gain_flutter > 1) {
            d_unsettled = 0;
            d_inferred = d_frames < 8 * inferred_frames && d_signals;
            d_before.resize(0);
        }
    } else {
        if (ratio < 1 && !d_before.size())
            d_before = d_floor;
        const cells outline = smoothed(d_floor, d_grid.bins_in(1. / 32));
        const float level = (outline * d_passband).sum() / d_passband.sum();
        const cells seen =
            by_band.transpose().replicate(d_grid.bins / gain_bands, 1).reshaped();
        const cells broad = broad_part(
            (seen > 0 && d_passband > 0).select(seen, ratio), HUGE_VALF, d_grid);
        const cells roll_off = (smoothed(d_floor, 3).min(outline) < level / 2)
                                   .select(d_floor.min(level * ratio), 0);
        d_floor = ratio < 1 ? cells((d_floor * broad.max(ratio).min(1)).max(roll_off))
                            : cells(d_floor * ratio);
        d_spurs *= std::max(1.f, ratio);
        d_unsettled = settling_batches;
        // In the roll-off, the converter's share of the noise is not known.
        d_frames = (outline * gain_flutter < level)
                       .select(d_frames.min(16 * inferred_frames), d_frames);
        d_inferred = true;
    }
    derive();
}

// A strong packet's edge lifts the band as evenly as the gain does, but only for an
// instant. The packet may then cover too much of the band for a fall to be believed.
void receiver_model::take_back_rise()
{
    d_floor = std::move(d_unrisen->floor);
    d_spurs = std::move(d_unrisen->spurs);
    d_frames = std::move(d_unrisen->frames);
    d_inferred = std::move(d_unrisen->inferred);
    d_unsettled = d_unrisen->unsettled;
    d_unrisen.reset();
    d_gain = 1;
    ++d_revision;
    derive();
}

void receiver_model::allow_rise(float ratio, int frames)
{
    if (ratio > 1 && (d_fixed_gain || d_ceiling_frames > frames))
        return;
    d_ceiling =
        std::max(d_ceiling_frames > 0 && ratio == 1 ? d_ceiling : 0, ratio * power());
    d_ceiling_frames = frames;
}

bool receiver_model::accept_return(float ratio)
{
    if (!d_before.size() || ratio < gain_flutter ||
        ratio * power() > gain_flutter * d_before.mean())
        return false;
    step_gain(ratio, {});
    return true;
}

void receiver_model::absorb_gain()
{
    d_floor *= d_gain;
    d_spurs *= d_gain;
    d_power *= d_gain;
    d_spur_power *= d_gain;
    d_scale /= d_gain;
    d_gauge /= d_gain;
    d_gain = 1;
}

bool receiver_model::accept_rise(const mean_spectrum& recent, const close_look* look)
{
    if (d_fixed_gain || d_level_known)
        return false;
    absorb_gain();
    const floor_fit fit =
        fit_floor({ recent.power / (d_floor + d_spurs), recent.frames }, d_grid);
    const cells rise = smoothed(without_peaks(smoothed(fit.floor, 3), d_grid.line_width())
                                    .max(smoothed(fit.floor, d_grid.bins_in(1. / 16))),
                                d_grid.bins_in(1. / 32));
    std::vector<float> passed;
    for (int f = 0; f < d_grid.bins; ++f)
        if (d_passband[f] > 0)
            passed.push_back(rise[f]);
    // Weak signals may have come meanwhile, and gain lifts nothing more than the rest.
    const float level = quantile_of(passed, 0.4f);
    const cells floor = d_floor * (learns() ? rise.min(1.03f * level).eval()
                                            : cells::Constant(d_grid.bins, level));
    const float unexplained =
        quantile_of(cells(smoothed(recent.power / floor, d_grid.bins_in(1. / 32))), 0.7f);
    if (level < std::sqrt(gain_flutter) || unexplained > 2 ||
        quantile_of(passed, 0.15f) < std::pow(level, 0.3f) ||
        (look &&
         look->modulated(fit.floor * d_floor,
                         level * (d_floor * d_passband).sum() / d_passband.sum())))
        return false;
    d_spurs = (d_spurs > 0).select((recent.power - floor).max(d_spurs), 0);
    d_floor = floor;
    d_unsettled = learns() ? settling_batches / 2 : 0;
    ++d_revision;
    derive();
    return true;
}

} // namespace gr::covsense::kernel
