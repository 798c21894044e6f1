// SPDX-License-Identifier: GPL-3.0-or-later
#include "circular_sums.h"

namespace gr::covsense::kernel {

circular_sums::circular_sums(int channels, int size, bool two_sided)
    : d_channels(channels),
      d_second(two_sided ? channels : 0),
      d_fft(size),
      d_rows(channels + d_second, size),
      d_spectra(channels * channels, size)
{
}

void circular_sums::take(int row)
{
    simd::split(
        reinterpret_cast<const float*>(d_fft.run()), size(), d_rows.view().row(row));
}

void circular_sums::add()
{
    const simd::planes rows = d_rows.view();
    for (int pair = 0; pair < d_channels * d_channels; ++pair)
        simd::add_cross_spectrum(rows.row(pair / d_channels),
                                 rows.row(d_second + pair % d_channels),
                                 size(),
                                 d_spectra.view().row(pair));
}

void circular_sums::flush(int lags, int pitch, bool real, cdouble* sums)
{
    const int count = size();
    for (int pair = 0; pair < d_channels * d_channels; ++pair, sums += pitch) {
        // Swapping the parts before and after turns the forward transform into the
        // inverse.
        const simd::planes spectrum = d_spectra.view().row(pair);
        auto* const in = reinterpret_cast<float*>(d_fft.in());
        for (int f = 0; f < count; ++f) {
            in[2 * f] = spectrum.im[f];
            in[2 * f + 1] = spectrum.re[f];
        }
        const cfloat* const values = d_fft.run();
        for (int k = 0; k < lags; ++k)
            sums[k] +=
                cdouble(values[k].imag(), real ? 0 : values[k].real()) * (1.0 / count);
    }
    d_spectra.clear();
}

} // namespace gr::covsense::kernel
