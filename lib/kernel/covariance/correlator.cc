// SPDX-License-Identifier: GPL-3.0-or-later
#include "correlator.h"

#include <gnuradio/covsense/kernel/geometry.h>

#include <array>

namespace gr::covsense::kernel {

namespace {

constexpr int spectra_per_flush = 256;

//! Compares rough costs in nanoseconds per sample and channel.
bool fft_is_cheaper(int channels, int lags, std::int64_t window, bool real)
{
    const double direct = channels * lags / (real ? 5.5 : 1.7) / simd::vector_floats();
    const double transforms =
        1.9 + 0.3 * channels + 4.0 * channels * std::max(lags, 256) / window;
    return lags > 1 && transforms < direct;
}

} // namespace

correlator::correlator(int channels, int lags, std::int64_t window, bool real)
    : d_channels(channels), d_lags(lags), d_window(window), d_real(real)
{
    if (lags == 1 && window >= simd::widest) {
        d_run = channels <= 8 ? 2048 : 1024;
    } else if (d_pitch = round_up(lags, simd::lag_tile);
               fft_is_cheaper(channels, lags, window, real)) {
        d_run = power_of_two_from(std::max(lags, 128));
        d_fft.emplace(2 * d_run);
        d_rows = simd::plane_buffer(2 * channels, 2 * d_run);
        d_spectra = simd::plane_buffer(channels * channels, 2 * d_run);
    } else {
        // Two rows of a run stay in the first-level cache.
        d_run = channels == 1 ? 2048 : 1024;
        d_rows = simd::plane_buffer(channels, simd::widest + d_run + d_pitch, real);
    }
    d_sums.resize(channels * channels * d_pitch);
}

void correlator::run(const float* const* rows)
{
    std::fill(d_sums.begin(), d_sums.end(), 0);
    if (d_pitch == 1)
        sum_channels(rows);
    else if (d_fft)
        sum_spectra(rows);
    else
        sum_lags(rows);
}

void correlator::sum_channels(const float* const* rows)
{
    const int per_sample = d_real ? 1 : 2;
    std::array<const float*, max_channels> run;
    for (std::int64_t from = 0, count = 0; from < d_window; from += count) {
        // The last run takes in a remainder that would be too short by itself.
        count = d_window - from < d_run * 3 / 2 ? d_window - from : d_run;
        for (int c = 0; c < d_channels; ++c)
            run[c] = rows[c] + from * per_sample;
        simd::add_channel_products(
            run.data(), d_channels, d_real, count * per_sample, d_sums.data());
    }
    for (int a = 0; a < d_channels; ++a)
        for (int b = 0; b < a; ++b)
            d_sums[b * d_channels + a] = std::conj(d_sums[a * d_channels + b]);
}

//! Fills the rows with \p count samples, zero outside the window.
void correlator::load(const float* const* rows, std::int64_t from, int count)
{
    const int before = int(std::max<std::int64_t>(0, -from));
    const int inside = int(std::min<std::int64_t>(count, d_window - from)) - before;
    for (int c = 0; c < d_channels; ++c) {
        const simd::planes row = d_rows.view().row(c);
        simd::zero(row, before);
        simd::split(
            rows[c] + (from + before) * (d_real ? 1 : 2), inside, row.from(before));
        simd::zero(row.from(before + inside), count - before - inside);
    }
}

void correlator::sum_lags(const float* const* rows)
{
    const simd::planes x = d_rows.view().from(simd::widest);
    for (std::int64_t from = 0; from < d_window; from += d_run) {
        const int count =
            round_up(std::min<std::int64_t>(d_run, d_window - from), simd::widest);
        load(rows, from - simd::widest, simd::widest + count + d_pitch);
        for (int pair = 0; pair < d_channels * d_channels; ++pair)
            simd::add_lag_products(x.row(pair / d_channels),
                                   x.row(pair % d_channels),
                                   count,
                                   d_pitch,
                                   &d_sums[pair * d_pitch]);
    }
}

//! The spectrum of the run that starts at \p from, padded to twice its length.
void correlator::transform(const float* row, std::int64_t from, simd::planes to)
{
    if (from >= d_window)
        return simd::zero(to, 2 * d_run);
    const int count = int(std::min<std::int64_t>(d_run, d_window - from));
    Eigen::Map<Eigen::ArrayXcf> in(d_fft->in(), d_run);
    if (d_real)
        in.head(count) =
            Eigen::Map<const Eigen::ArrayXf>(row + from, count).cast<cfloat>();
    else
        in.head(count) = Eigen::Map<const Eigen::ArrayXcf>(
            reinterpret_cast<const cfloat*>(row) + from, count);
    in.tail(d_run - count) = 0;
    simd::split(reinterpret_cast<const float*>(d_fft->run()), 2 * d_run, to);
}

void correlator::flush_spectra()
{
    const int size = 2 * d_run;
    for (int pair = 0; pair < d_channels * d_channels; ++pair) {
        // Conjugating before and after turns the forward transform into the inverse.
        const simd::planes spectrum = d_spectra.view().row(pair);
        for (int f = 0; f < size; ++f)
            d_fft->in()[f] = cfloat(spectrum.re[f], -spectrum.im[f]) * (1.f / size);
        const cfloat* lags = d_fft->run();
        for (int k = 0; k < d_lags; ++k)
            d_sums[pair * d_pitch + k] +=
                cdouble(lags[k].real(), d_real ? 0 : -lags[k].imag());
    }
    std::fill_n(d_fft->in(), size, 0);
    d_spectra.clear();
}

void correlator::sum_spectra(const float* const* rows)
{
    simd::planes now = d_rows.view(), next = now.row(d_channels);
    for (int c = 0; c < d_channels; ++c)
        transform(rows[c], 0, now.row(c));
    for (std::int64_t stop = d_run; stop - d_run < d_window; stop += d_run) {
        for (int a = 0; a < d_channels; ++a) {
            transform(rows[a], stop, next.row(a));
            for (int b = 0; b < d_channels; ++b)
                simd::add_cross_spectrum(now.row(a),
                                         next.row(a),
                                         now.row(b),
                                         2 * d_run,
                                         d_spectra.view().row(a * d_channels + b));
        }
        std::swap(now, next);
        if (stop >= d_window || stop / d_run % spectra_per_flush == 0)
            flush_spectra();
    }
}

} // namespace gr::covsense::kernel
