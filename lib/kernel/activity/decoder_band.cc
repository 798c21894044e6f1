// SPDX-License-Identifier: GPL-3.0-or-later
#include "../algebra/fft.h"
#include "../require.h"

#include <gnuradio/covsense/kernel/activity_decoder.h>

#include <algorithm>

namespace gr::covsense::kernel {

std::vector<band_moments> measure_band(const std::complex<float>* samples,
                                       std::size_t slots,
                                       int slot,
                                       const std::vector<bool>& band)
{
    const std::int64_t bins = band.size();
    require(bins > 0 && slot >= bins, "slot", slot, "must be at least the band's bins");
    std::vector<float> response(slot); // 0 at DC, which removes the mean
    for (int i = 1; i < slot; ++i)
        response[i] =
            band[((i * bins + slot / 2) / slot + bins / 2) % bins] / float(slot);

    // The second forward transform reverses time, which the moments do not notice.
    fft forward(slot), back(slot);
    std::vector<band_moments> moments(slots);
    for (std::size_t t = 0; t < slots; ++t) {
        std::copy_n(samples + t * slot, slot, forward.in());
        const cfloat* spectrum = forward.run();
        cfloat* passed = back.in();
        for (int i = 0; i < slot; ++i)
            passed[i] = spectrum[i] * response[i];
        const cfloat* y = back.run();
        double second = 0, fourth = 0, square_real = 0, square_imag = 0;
        for (int i = 0; i < slot; ++i) {
            const double a = y[i].real(), b = y[i].imag(), power = a * a + b * b;
            second += power;
            fourth += power * power;
            square_real += a * a - b * b;
            square_imag += 2 * a * b;
        }
        const double pairs =
            2 * second * second + square_real * square_real + square_imag * square_imag;
        moments[t] = { second / slot, (fourth - pairs / slot) / slot };
    }
    return moments;
}

} // namespace gr::covsense::kernel
