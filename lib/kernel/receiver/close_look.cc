// SPDX-License-Identifier: GPL-3.0-or-later
#include "close_look.h"

#include "../spectrum/spectrum.h"

namespace gr::covsense::kernel {

namespace {

using namespace constants;
//! Samples. Chance correlations of this many stay under noise_correlation.
constexpr int longest = 1 << 15;
constexpr float tapered = 0.25f;
//! Ratio to its mean that a bin of noise exceeds once in 3000: more is a tone.
constexpr float tone = 8;
//! Fine bins in which the taper's leakage falls by 70 dB.
constexpr int tone_leakage = 64;
//! Share of a repetition under which half of the band takes no part in it.
constexpr float lopsided = 0.15f;
//! Share of its values that noise has at a converter's rails, once they lower its
//! kurtosis to that of a signal.
constexpr float flattening_share = 0.04f;

//! Zeroes the tones in a fine spectrum, and returns their power. Spurs come in pairs, and
//! with the sidebands of hum, which stand clear as the peaks of a modulation do not.
float take_tones(cells& excess)
{
    const span all{ 0, int(excess.size()) };
    float taken = 0;
    for (int count = 0, at = 0; count < 3; ++count) {
        excess.maxCoeff(&at);
        const span own = span{ at, at + 1 }.widened(2);
        const float power = own.within(all).of(excess).sum();
        const float beside =
            own.widened(own.width()).within(all).of(excess).sum() - power;
        if (count > 0 && power < 2 * beside)
            break;
        taken += power;
        own.within(all).of(excess) = 0;
    }
    return taken;
}

//! What each column of a fine spectrum adds to its \p correlation at this lag.
cells shares_of(const Eigen::ArrayXXf& fine, int lag, cfloat correlation)
{
    const auto turns = [&](int count, std::int64_t step) {
        return Eigen::VectorXcf::NullaryExpr(
                   count,
                   [&, step](Eigen::Index k) {
                       return std::polar(
                           1.f, float(-2 * pi * (k * step % fine.size()) / fine.size()));
                   })
            .eval();
    };
    const Eigen::VectorXcf sums =
        (fine.matrix().transpose() * turns(fine.rows(), lag))
            .cwiseProduct(turns(fine.cols(), lag * fine.rows()));
    const cells along = (sums * std::conj(correlation)).real();
    return along / along.sum();
}

//! The least that \p shares sum to in any run that holds half of the \p used bins.
float least_half(const cells& shares, const cells& used)
{
    std::vector<float> sums{ 0 };
    for (int f = 0; f < used.size(); ++f)
        if (used[f] > 0)
            sums.push_back(sums.back() + shares[f]);
    const int half = int(sums.size()) / 2;
    float least = 1;
    for (int f = 0; f + half < int(sums.size()); ++f)
        least =
            std::min({ least, sums[f + half] - sums[f], 1 - sums[f + half] + sums[f] });
    return least;
}

} // namespace

close_look::close_look(const sample_history& samples,
                       const frame_grid& grid,
                       interval sound)
    : d_samples(samples), d_grid(grid)
{
    const int size =
        power_of_two_from(std::clamp<std::int64_t>(sound.length(), 0, longest) + 1) / 2;
    if (size < 4 * grid.bins)
        return;
    d_size = size;
    d_zoom = size / grid.bins;
    d_span = { sound.stop - size, sound.stop };
    // Turned by half a coarse bin, so that each of those is a run of fine ones.
    const auto fine = samples.spectrum(0, d_span.start, size, tapered);
    d_spectrum.resize(size);
    d_spectrum << fine.tail(d_zoom / 2), fine.head(size - d_zoom / 2);
    d_spectrum *= std::sqrt(samples.weight(0) * samples.channel_count());
    d_power = d_spectrum.abs2();
}

std::optional<bool>
close_look::is_wide(span peak, const cells& expected, float floor, float least) const
{
    if (d_size == 0)
        return {};
    const float bin = peak.centre(), half = std::max(2.f, peak.width() / 2.f - 1);
    const auto around = [&](float from, float to) {
        const span near =
            span{ int((bin + 0.5f + from) * d_zoom), int((bin + 0.5f + to) * d_zoom) }
                .within({ 0, d_size });
        return near.width() > 0 ? cells(near.of(d_power)) : cells::Constant(1, floor);
    };
    // A burst that crossed it has raised its surroundings too.
    const auto rise = [&](int from, int to) {
        const span bins =
            span{ int(bin) + from, int(bin) + to }.within({ 0, d_grid.bins });
        return bins.width() <= 0
                   ? HUGE_VALF
                   : span{ bins.low * d_zoom, bins.high * d_zoom }.of(d_power).mean() /
                         bins.of(expected).mean();
    };
    // One that passed beside it has raised one side, where its own sidebands raise both.
    const auto [less, more] = std::minmax({ rise(-10, -3), rise(4, 11) });
    if (more < HUGE_VALF && more > line_wander * std::max(1.f, less))
        return {};
    if (std::min(rise(-26, -6), rise(7, 27)) > gain_flutter &&
        around(-2, 2).mean() <
            capture_ratio * std::min(around(-14, -6).mean(), around(6, 14).mean()))
        return {};
    // The offset has a tail after a strong signal, which widens it.
    if (d_grid.near_dc(bin) && rise(-2, 3) > line_wander)
        return {};
    cells rest = around(-half, half) - floor;
    const float tones = take_tones(rest) / d_zoom, spread = rest.sum() / d_zoom;
    // Hum needs a tone to modulate.
    if (spread > 2.5f * tones)
        least -= std::min(least, measurable_line * floor) / 2;
    const float needed = least * longest / (d_size + longest) * 2;
    // Sidebands that would be measurable by themselves need only exceed phase noise.
    return tones + spread > needed &&
           spread > tones / (spread > needed ? phase_noise : 2.5f) &&
           1 + rest.mean() / floor > gamma_quantile(rest.size() / 1.2f, 4);
}

Eigen::ArrayXcf close_look::phases(span bins) const
{
    const span fine{ bins.low * d_zoom, bins.high * d_zoom }, all{ 0, fine.width() };
    const cells power = fine.of(d_power);
    Eigen::ArrayXcf units = fine.of(d_spectrum) * power.max(1e-37f).rsqrt();
    // Any two tones have the same phases as far as they leak.
    const float median = quantile_of(power, 0.5f);
    for (int f = 0; f < power.size(); ++f)
        if (power[f] > tone * tone * median &&
            power[f] >
                span{ f, f + 1 }.widened(2 * tone_leakage).within(all).of(power).sum() /
                    8)
            span{ f, f + 1 }.widened(tone_leakage).within(all).of(units) = 0;
    return units;
}

bool close_look::coherent(span a, span b) const
{
    if (d_size == 0)
        return false;
    const int size = power_of_two_from((a.width() + b.width()) * d_zoom);
    fft& transform = d_samples.transform(size);
    Eigen::Map<Eigen::ArrayXcf> in(transform.in(), size);
    const auto transformed = [&](span bins) -> Eigen::ArrayXcf {
        in = 0;
        in.head(bins.width() * d_zoom) = phases(bins);
        return Eigen::Map<const Eigen::ArrayXcf>(transform.run(), size);
    };
    const Eigen::ArrayXcf one = transformed(a), other = transformed(b);
    in = one * other.conjugate();
    const cells shifts = Eigen::Map<const Eigen::ArrayXcf>(transform.run(), size).abs2();
    // Chance, or an impulse across both bands, gives as much at the shifts nearby.
    int best = 0;
    const float most = shifts.maxCoeff(&best);
    float nearby = 0;
    for (int k = tone_leakage / 8; k < tone_leakage; ++k)
        nearby += shifts[(best + k) % size] + shifts[(best + size - k % size) % size];
    return most > certain * nearby / (2 * (tone_leakage - tone_leakage / 8));
}

float close_look::kurtosis(const cells& usable) const
{
    fft& transform = d_samples.transform(d_size);
    Eigen::Map<Eigen::ArrayXXcf> in(transform.in(), d_zoom, d_grid.bins);
    in = d_spectrum.reshaped(d_zoom, d_grid.bins).rowwise() *
         usable.cast<cfloat>().transpose();
    const int skipped = int(d_size * tapered / 2);
    const Eigen::ArrayXd power =
        Eigen::Map<const Eigen::ArrayXcf>(transform.run() + skipped, d_size - 2 * skipped)
            .cast<cdouble>()
            .abs2();
    return power.square().mean() / std::pow(power.mean(), 2);
}

//! An outline smoothed over this many bins keeps repeats from bins / smoothing samples
//! on.
float close_look::repetition(const cells& outline,
                             const cells& usable,
                             int smoothing) const
{
    const cells inner = (smoothed(usable, smoothing) > 0.85f).cast<float>() * usable;
    const float count = inner.sum() * d_zoom;
    if (count < d_grid.bins)
        return 0;
    const cells expected =
        smoothed(outline * usable, smoothing) / smoothed(usable, smoothing).max(1e-3f);
    Eigen::ArrayXXf ratio = (d_power.reshaped(d_zoom, d_grid.bins).rowwise() /
                             expected.max(1e-37f).transpose())
                                .min(tone);
    ratio.rowwise() *= inner.transpose();
    const float mean = ratio.sum() / count;
    ratio.rowwise() -= mean * inner.transpose();

    fft& transform = d_samples.transform(d_size);
    Eigen::Map<Eigen::ArrayXcf>(transform.in(), d_size) = ratio.reshaped().cast<cfloat>();
    const int shortest = 3 * d_grid.bins / (2 * smoothing);
    const Eigen::ArrayXcf correlation =
        Eigen::Map<const Eigen::ArrayXcf>(transform.run() + shortest, d_size / 4) /
        (mean * count);
    cells lags = correlation.abs2();
    int lag = 0;
    lags.maxCoeff(&lag);
    // A power supply's interference repeats at many lags alike, and a cyclic prefix at
    // one.
    std::array<float, 3> peaks;
    for (float& peak : peaks) {
        int at = 0;
        peak = lags.maxCoeff(&at);
        span{ at, at + 1 }
            .widened(4 * d_size / count)
            .within({ 0, int(lags.size()) })
            .of(lags) = 0;
    }
    // Real samples' bins come in equal pairs, and the taper makes neighbours alike.
    const float chance = (d_grid.real ? 4 : 1) * 1.2f * (certain - 5) / count;
    if (peaks[0] <=
        std::max({ noise_correlation * noise_correlation, chance, 3 * peaks[2] }))
        return 0;
    const cells shares = shares_of(ratio, shortest + lag, correlation[lag]);
    // What fills the passband repeats all over it, and a weak burst only where it is.
    return least_half(shares, inner) > lopsided ? std::sqrt(peaks[0]) : 0;
}

bool close_look::modulated(const cells& outline, float top) const
{
    if (d_size == 0)
        return false;
    const cells mean = d_power.reshaped(d_zoom, d_grid.bins).colwise().mean();
    const auto exceeds = [&](int width) -> flags {
        const float chance = gamma_quantile(0.8f * width * d_zoom, 3.5f);
        return smoothed((smoothed(mean, width) > 1.1f * chance * smoothed(outline, width))
                            .cast<float>(),
                        width + 2) > 0;
    };
    const cells usable = (!exceeds(1) && !exceeds(d_grid.bins_in(1. / 64))).cast<float>();
    const cells passband =
        (smoothed(outline, d_grid.line_width()) > top / 2).cast<float>();
    const float kept = (usable * passband).sum();
    if (kept < passband.sum() / 2 || kept == 0)
        return false;
    // A converter of few bits, or one that clips, flattens the envelope of noise too.
    const interval some{ d_span.start, d_span.start + frame_length };
    const float found = kurtosis(usable) / (d_grid.real ? 1.5f : 1),
                chance = 12 / std::sqrt(kept * d_zoom);
    if (found < std::min(noise_kurtosis, 2 - chance))
        return d_samples.share_at_ends(some) < flattening_share &&
               !d_samples.clipped(some);
    // A few impulses that are alike correlate too, but they raise the kurtosis by more.
    const float needed = std::max(0.f, 2 * (found - 2 - chance / 3));
    return repetition(outline, usable * passband, d_grid.bins_in(1. / 16)) > needed ||
           repetition(outline, usable * passband, d_grid.bins_in(1. / 128)) > needed;
}

} // namespace gr::covsense::kernel
