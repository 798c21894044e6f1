// SPDX-License-Identifier: GPL-3.0-or-later
#include "correlator.h"

namespace gr::covsense::kernel {

namespace {

constexpr int spectra_per_flush = 256;

//! Compares rough costs in nanoseconds per sample and channel.
bool fft_is_cheaper(int channels, int lags, std::int64_t window, bool real)
{
    const double direct = channels * lags / (real ? 100.0 : 32.0);
    const double transforms =
        2.2 + 0.3 * channels + 4.0 * channels * std::max(lags, 256) / window;
    return lags > 1 && transforms < direct;
}

} // namespace

correlator::correlator(int channels, int lags, std::int64_t window, bool real)
    : d_channels(channels),
      d_lags(lags),
      d_pitch(lags == 1 ? 1 : round_up(lags, simd::lag_tile)),
      d_window(window),
      d_real(real),
      d_sums(channels * channels * d_pitch)
{
    if (fft_is_cheaper(channels, lags, window, real)) {
        d_run = power_of_two_from(std::max(lags, 128));
        d_fft.emplace(2 * d_run);
        d_rows = simd::plane_buffer(2 * channels, 2 * d_run);
        d_spectra = simd::plane_buffer(channels * channels, 2 * d_run);
    } else {
        // Runs are as long as lets the rows in use stay in the first-level cache.
        d_run = channels == 1 ? 2048 : channels <= 4 || lags > 1 ? 1024 : 512;
        d_rows = simd::plane_buffer(channels, simd::widest + d_run + d_pitch, real);
    }
}

void correlator::run(const float* const* rows, const cfloat* offsets)
{
    std::fill(d_sums.begin(), d_sums.end(), 0);
    if (d_fft)
        sum_spectra(rows, offsets);
    else
        sum_directly(rows, offsets);
}

//! Fills the rows with \p count samples, zero outside the window.
void correlator::load(const float* const* rows,
                      const cfloat* offsets,
                      std::int64_t from,
                      int count)
{
    const int before = int(std::max<std::int64_t>(0, -from));
    const int inside = int(std::min<std::int64_t>(count, d_window - from)) - before;
    for (int c = 0; c < d_channels; ++c) {
        const simd::planes row = d_rows.view().row(c);
        simd::zero(row, before);
        simd::split(rows[c] + (from + before) * (d_real ? 1 : 2),
                    inside,
                    offsets[c],
                    row.from(before));
        simd::zero(row.from(before + inside), count - before - inside);
    }
}

void correlator::sum_directly(const float* const* rows, const cfloat* offsets)
{
    const int margin = d_lags == 1 ? 0 : simd::widest;
    const simd::planes x = d_rows.view().from(margin);
    for (std::int64_t from = 0; from < d_window; from += d_run) {
        const int count =
            round_up(std::min<std::int64_t>(d_run, d_window - from), simd::widest);
        load(rows, offsets, from - margin, margin + count + d_pitch - 1);
        if (d_lags == 1)
            simd::add_channel_products(x, d_channels, count, d_sums.data());
        else
            for (int pair = 0; pair < d_channels * d_channels; ++pair)
                simd::add_lag_products(x.row(pair / d_channels),
                                       x.row(pair % d_channels),
                                       count,
                                       d_pitch,
                                       &d_sums[pair * d_pitch]);
    }
    if (d_lags == 1)
        for (int a = 0; a < d_channels; ++a)
            for (int b = 0; b < a; ++b)
                d_sums[b * d_channels + a] = std::conj(d_sums[a * d_channels + b]);
}

//! The spectrum of the run that starts at \p from, padded to twice its length.
void correlator::transform(const float* row,
                           cfloat offset,
                           std::int64_t from,
                           simd::planes to)
{
    if (from >= d_window)
        return simd::zero(to, 2 * d_run);
    const int count = int(std::min<std::int64_t>(d_run, d_window - from));
    Eigen::Map<Eigen::ArrayXcf> in(d_fft->in(), d_run);
    if (d_real)
        in.head(count) =
            Eigen::Map<const Eigen::ArrayXf>(row + from, count).cast<cfloat>() - offset;
    else
        in.head(count) = Eigen::Map<const Eigen::ArrayXcf>(
                             reinterpret_cast<const cfloat*>(row) + from, count) -
                         offset;
    in.tail(d_run - count) = 0;
    simd::split(reinterpret_cast<const float*>(d_fft->run()), 2 * d_run, 0, to);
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

void correlator::sum_spectra(const float* const* rows, const cfloat* offsets)
{
    simd::planes now = d_rows.view(), next = now.row(d_channels);
    for (int c = 0; c < d_channels; ++c)
        transform(rows[c], offsets[c], 0, now.row(c));
    for (std::int64_t stop = d_run; stop - d_run < d_window; stop += d_run) {
        for (int a = 0; a < d_channels; ++a) {
            transform(rows[a], offsets[a], stop, next.row(a));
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
