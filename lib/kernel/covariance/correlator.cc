// SPDX-License-Identifier: GPL-3.0-or-later
#include "correlator.h"

#include "../simd/cells.h"
#include "../simd/lag_spectrum.h"

#include <gnuradio/covsense/kernel/geometry.h>

#include <array>

namespace gr::covsense::kernel {

namespace {

constexpr int blocks_per_flush = 128;

//! The samples at each end of a block that its lags reach across.
int seam_for(int lags) { return power_of_two_from(std::max(lags, simd::widest)); }

int block_for(int lags, std::int64_t window)
{
    const int wanted = std::max(512, 8 * seam_for(lags));
    return std::max(seam_for(lags),
                    power_of_two_from(std::min<std::int64_t>(wanted, window)));
}

//! Compares rough costs in nanoseconds per sample and channel.
bool fft_is_cheaper(int channels, int lags, std::int64_t window, bool real)
{
    const double direct = channels * lags / (real ? 6.8 : 1.85) / simd::vector_floats();
    const double block = block_for(lags, window);
    const double transforms = 0.8 + 0.2 * channels + 2.5 * seam_for(lags) / block +
                              (0.3 + 0.6 * channels) * block / window;
    return lags > 1 && transforms < direct;
}

//! That costs as much as 22 lags do directly. On vectors of four, FFTW is faster.
bool lanes_are_cheaper(int channels, int lags, std::int64_t window, bool real)
{
    constexpr int most = simd::lag_spectrum::lags;
    const std::int64_t padded = round_up(window, most * simd::vector_floats());
    return channels == 1 && !real && lags <= most && simd::vector_floats() > 4 &&
           22 * padded + 4096 < lags * window;
}

} // namespace

correlator::correlator(int channels, int lags, std::int64_t window, bool real)
    : d_channels(channels), d_lags(lags), d_window(window), d_real(real)
{
    if (lags == 1 && window >= simd::widest) {
        d_run = channels <= 8 ? 2048 : 1024;
    } else if (d_pitch = round_up(lags, simd::lag_tile);
               lanes_are_cheaper(channels, lags, window, real)) {
        d_inverse.emplace(simd::lag_spectrum::size);
        d_padded.resize(simd::lag_spectrum::lags * simd::widest);
    } else if (fft_is_cheaper(channels, lags, window, real)) {
        d_run = block_for(lags, window);
        d_blocks.emplace(channels, d_run, false);
        d_seams.emplace(channels, 2 * seam_for(lags), true);
    } else {
        // Two rows of a run stay in the first-level cache.
        d_run = channels == 1 ? 2048 : 1024;
        d_rows = simd::plane_buffer(channels, simd::widest + d_run + d_pitch, real);
    }
    d_sums.resize(channels * channels * d_pitch);
}

void correlator::run(const float* const* rows, const Eigen::ArrayXXcd* own)
{
    std::fill(d_sums.begin(), d_sums.end(), 0);
    if (d_pitch == 1)
        sum_channels(rows);
    else if (d_inverse)
        sum_in_lanes(rows[0]);
    else if (d_blocks)
        sum_spectra(rows);
    else
        sum_lags(rows, own);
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

void correlator::sum_lags(const float* const* rows, const Eigen::ArrayXXcd* own)
{
    for (int c = 0; own && c < d_channels; ++c)
        std::copy_n(own->col(c).data(), d_lags, &d_sums[c * (d_channels + 1) * d_pitch]);
    const simd::planes x = d_rows.view().from(simd::widest);
    for (std::int64_t from = 0; from < d_window; from += d_run) {
        const int count =
            round_up(std::min<std::int64_t>(d_run, d_window - from), simd::widest);
        load(rows, from - simd::widest, simd::widest + count + d_pitch);
        for (int pair = 0; pair < d_channels * d_channels; ++pair)
            if (!own || pair % (d_channels + 1) != 0)
                simd::add_lag_products(x.row(pair / d_channels),
                                       x.row(pair % d_channels),
                                       count,
                                       d_pitch,
                                       &d_sums[pair * d_pitch]);
    }
}

//! As complex samples, and zeros past the window's end.
void correlator::copy(const float* row, std::int64_t from, int count, cfloat* to) const
{
    const int inside = int(std::clamp<std::int64_t>(d_window - from, 0, count));
    if (inside > 0 && d_real)
        std::copy_n(row + from, inside, to);
    else if (inside > 0)
        simd::copy(row + 2 * from, 2 * inside, reinterpret_cast<float*>(to));
    std::fill(to + inside, to + count, 0.f);
}

void correlator::sum_in_lanes(const float* row)
{
    using simd::lag_spectrum;
    const int run = lag_spectrum::lags * simd::vector_floats();
    lag_spectrum spectrum;
    for (std::int64_t from = 0, done = 1; from < d_window; from += run, ++done) {
        const bool whole = from + run <= d_window;
        if (!whole)
            copy(row, from, run, d_padded.data());
        simd::add_blocks(
            whole ? row + 2 * from : reinterpret_cast<float*>(d_padded.data()), spectrum);
        if (from + run < d_window && done % blocks_per_flush != 0)
            continue;
        for (int f = 0; f < lag_spectrum::size; ++f)
            d_inverse->in()[f] = spectrum.sums[lag_spectrum::place_of(f)];
        spectrum.sums = {};
        // The forward transform gives the lags in reverse.
        const cfloat* const values = d_inverse->run();
        for (int k = 0; k < d_lags; ++k)
            d_sums[k] += cdouble(values[-k & (lag_spectrum::size - 1)]) *
                         (1.0 / lag_spectrum::size);
    }
}

// A circular correlation pairs a block's tail with its own head, where the next block's
// belongs. So the tail's correlation with the difference of the two heads is added.
void correlator::add_seam(const float* const* rows, std::int64_t from)
{
    const int reach = d_seams->size() / 2;
    Eigen::Map<Eigen::ArrayXcf> first(d_seams->block(), reach),
        second(first.data() + reach, reach);
    for (int c = 0; c < d_channels; ++c) {
        copy(rows[c], from, reach, first.data());
        copy(rows[c], from + d_run, reach, second.data());
        second -= first;
        first.setZero();
        d_seams->take(c);
        copy(rows[c], from + d_run - reach, reach, first.data());
        second.setZero();
        d_seams->take(d_channels + c);
    }
    d_seams->add();
}

void correlator::sum_spectra(const float* const* rows)
{
    for (std::int64_t from = 0, done = 1; from < d_window; from += d_run, ++done) {
        for (int c = 0; c < d_channels; ++c) {
            copy(rows[c], from, d_run, d_blocks->block());
            d_blocks->take(c);
        }
        d_blocks->add();
        add_seam(rows, from);
        if (from + d_run >= d_window || done % blocks_per_flush == 0)
            for (circular_sums* each : { &*d_blocks, &*d_seams })
                each->flush(d_lags, d_pitch, d_real, d_sums.data());
    }
}

} // namespace gr::covsense::kernel
