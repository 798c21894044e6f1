// SPDX-License-Identifier: GPL-3.0-or-later
#include "../algebra/fft.h"
#include "../require.h"
#include "../simd/products.h"

#include <gnuradio/covsense/kernel/trispectrum.h>

#include <cmath>
#include <numeric>

namespace gr::covsense::kernel {

namespace {

struct usable_slot {
    const float* values;
    std::complex<double> mean;
};

//! The mean and the power about it. Lanes are summed apart, so that this vectorises.
std::pair<std::complex<double>, double> mean_and_power(const float* values,
                                                       std::int64_t samples)
{
    constexpr int lanes = 8;
    double origin[lanes], sums[lanes] = {}, squares[lanes] = {};
    for (int k = 0; k < lanes; ++k)
        origin[k] = values[k % 2];
    const auto add = [&](std::int64_t start, int count) {
        for (int k = 0; k < count; ++k) {
            const double value = values[start + k] - origin[k];
            sums[k] += value;
            squares[k] += value * value;
        }
    };
    const int rest = 2 * samples % lanes;
    for (std::int64_t n = 0; n < 2 * samples - rest; n += lanes)
        add(n, lanes);
    add(2 * samples - rest, rest);

    std::complex<double> offset;
    for (int k = 0; k < lanes; k += 2)
        offset += std::complex(sums[k], sums[k + 1]) / double(samples);
    return { offset + std::complex(origin[0], origin[1]),
             std::accumulate(squares, squares + lanes, 0.0) / samples -
                 std::norm(offset) };
}

//! Sums over frames of the second and fourth-order products of their spectra.
class frame_moments
{
public:
    explicit frame_moments(int bins)
        : d_bins(bins),
          d_fft(bins, batch),
          d_taper(2 * bins),
          d_planes(3 * bins * stride),
          d_second(4 * bins * bins),
          d_fourth(bins * bins)
    {
        // Alternating signs put frequency -1/2 in the first bin.
        for (int n = 0; n < bins; ++n)
            d_taper[2 * n] = d_taper[2 * n + 1] = (n % 2 ? -1 : 1) *
                                                  std::pow(std::sin(M_PI * n / bins), 2) /
                                                  std::sqrt(0.375 * bins);
        for (int row = 0; row < 3 * bins; ++row)
            d_rows.push_back(&d_planes[row * stride]);
    }

    //! Adds the frame gain * values - offset.
    void add(const float* values, float gain, cfloat offset)
    {
        float* const frame = reinterpret_cast<float*>(d_fft.in() + d_waiting * d_bins);
        for (int n = 0; n < 2 * d_bins; n += 2) {
            frame[n] = (gain * values[n] - offset.real()) * d_taper[n];
            frame[n + 1] = (gain * values[n + 1] - offset.imag()) * d_taper[n + 1];
        }
        ++d_frames;
        if (++d_waiting == batch)
            flush();
    }

    std::vector<double> slice(double unit)
    {
        std::vector<double> values(d_bins * d_bins, NAN);
        if (d_frames < 2)
            return values;
        flush();
        const double k = d_frames;
        const auto mean = [&](int a, int b) {
            return d_second[std::max(a, b) * 2 * d_bins + std::min(a, b)].real() / k;
        };
        const auto power = [&](int f) {
            return mean(f, f) + mean(f + d_bins, f + d_bins);
        };
        for (int f = 0; f < d_bins; ++f)
            for (int v = 0; v <= f; ++v) {
                // |E X_f X_v*|^2 + |E X_f X_v|^2 is twice the squares of the real
                // moments.
                double gaussian = power(f) * power(v);
                for (int a : { f, f + d_bins })
                    for (int b : { v, v + d_bins })
                        gaussian += 2 * mean(a, b) * mean(a, b);
                const double fourth = d_fourth[f * d_bins + v].real() / k;
                values[f * d_bins + v] = values[v * d_bins + f] =
                    unit * ((k + 2) * fourth - k * gaussian) / (k - 1);
            }
        return values;
    }

private:
    //! Rows are padded, or they would all compete for the same few cache sets.
    static constexpr int batch = 256, stride = batch + simd::widest;

    void flush()
    {
        if (!d_waiting)
            return;
        std::fill(d_fft.in() + d_waiting * d_bins, d_fft.in() + batch * d_bins, cfloat());
        const cfloat* const spectra = d_fft.run();
        for (int f = 0; f < d_bins; ++f) {
            float* __restrict const re = &d_planes[f * stride];
            float* __restrict const im = &d_planes[(d_bins + f) * stride];
            float* __restrict const power = &d_planes[(2 * d_bins + f) * stride];
            for (int k = 0; k < batch; ++k) {
                const cfloat value = spectra[k * d_bins + f];
                re[k] = value.real();
                im[k] = value.imag();
                power[k] = re[k] * re[k] + im[k] * im[k];
            }
        }
        simd::add_channel_products(&d_rows[0], 2 * d_bins, true, batch, d_second.data());
        simd::add_channel_products(
            &d_rows[2 * d_bins], d_bins, true, batch, d_fourth.data());
        d_waiting = 0;
    }

    int d_bins, d_waiting = 0;
    std::int64_t d_frames = 0;
    fft d_fft;
    //! The planes hold a row for each bin's real part, then imaginary part, then power.
    simd::buffer<float> d_taper, d_planes;
    std::vector<const float*> d_rows;
    std::vector<std::complex<double>> d_second, d_fourth;
};

} // namespace

std::vector<double>
trispectrum_slice(const std::vector<const cfloat*>& slots, std::int64_t length, int bins)
{
    require(bins >= 4 && bins <= 1024 && bins % 2 == 0,
            "bins",
            bins,
            "must be even, from 4 to 1024");
    require(length >= bins, "slot", length, "must be at least bins, ", bins);

    std::vector<usable_slot> usable;
    double loudest = 1e-74; // keeps the gain within single precision
    for (const cfloat* samples : slots) {
        const auto* values = reinterpret_cast<const float*>(samples);
        const auto [mean, power] = mean_and_power(values, length);
        if (std::isfinite(power) && power > 0) {
            usable.push_back({ values, mean });
            loudest = std::max(loudest, power);
        }
    }

    // Fourth powers are summed in single precision, so samples are brought near 1 first.
    const double gain = std::ldexp(1.0, -std::ilogb(loudest) / 2);
    frame_moments moments(bins);
    for (const usable_slot& slot : usable)
        for (std::int64_t start = 0; start + bins <= length; start += bins)
            moments.add(slot.values + 2 * start, gain, cfloat(gain * slot.mean));
    return moments.slice(std::pow(gain, -4));
}

} // namespace gr::covsense::kernel
