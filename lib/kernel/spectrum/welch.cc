// SPDX-License-Identifier: GPL-3.0-or-later
#include "../algebra/fft.h"
#include "../covariance/mean.h"
#include "../require.h"
#include "../simd/frames.h"

#include <gnuradio/covsense/kernel/welch.h>

namespace gr::covsense::kernel {

struct welch::parts {
    parts(int bins, std::int64_t length)
        : bins(bins),
          length(length),
          frames(round_up(length - bins, bins / 2) / (bins / 2) + 1),
          batch(int(std::clamp<std::int64_t>(1024 / bins, 1, frames))),
          transform(bins, batch),
          taper(2 * bins),
          squares(2 * bins),
          sums(bins)
    {
        // Alternating signs put 0 Hz in the middle.
        for (int n = 0; n < bins; ++n)
            taper.segment(2 * n, 2) =
                std::pow(std::sin(pi * n / bins), 2) * (n % 2 ? -1 : 1);
        taper /= std::sqrt(taper.square().sum() / 2);
    }

    const int bins;
    const std::int64_t length, frames;
    const int batch;
    fft transform;
    Eigen::ArrayXf taper, squares; //!< a value for each float of a frame
    Eigen::ArrayXd sums;
};

welch::welch(int bins, std::int64_t length)
{
    require(bins >= 4 && bins % 2 == 0 && bins <= length,
            "bins",
            bins,
            "must be even, from 4 to the ",
            length,
            " samples of a spectrum");
    d_parts = std::make_unique<parts>(bins, length);
}

welch::~welch() = default;

std::int64_t welch::frames() const { return d_parts->frames; }

double welch::hop() const
{
    return double(d_parts->length - d_parts->bins) /
           std::max<std::int64_t>(1, frames() - 1);
}

// Two bins of two frames are correlated by the transform of the product of their tapers.
double welch::variance(int bins) const
{
    const int size = d_parts->bins;
    const Eigen::ArrayXf taper = d_parts->taper(Eigen::seqN(0, size, 2)).abs();
    fft transform(size);
    double sum = 0;
    for (std::int64_t apart = 0; apart < frames() && apart * hop() < size; ++apart) {
        const int overlap = size - int(apart * hop());
        Eigen::Map<Eigen::ArrayXcf> product(transform.in(), size);
        product = 0;
        product.head(overlap) =
            (taper.head(overlap) * taper.tail(overlap)).cast<cfloat>();
        const cfloat* correlation = transform.run();
        for (int f = 0; f < bins; ++f)
            sum += (apart ? 2.0 : 1) * (frames() - apart) * (f ? 2 : 1) * (bins - f) *
                   std::norm(correlation[f]);
    }
    return sum / std::pow(double(frames()) * bins, 2);
}

bool welch::operator()(const cfloat* samples, float* powers)
{
    constexpr int batches_per_flush = 64;
    parts& p = *d_parts;
    const cfloat mean = mean_of(samples, p.length);
    const double hop = this->hop();
    std::array<const float*, 256> starts;
    p.sums = 0;
    p.squares = 0;
    for (std::int64_t first = 0; first < p.frames; first += p.batch) {
        const int count = int(std::min<std::int64_t>(p.batch, p.frames - first));
        for (int k = 0; k < count; ++k)
            starts[k] = reinterpret_cast<const float*>(
                samples + std::int64_t((first + k) * hop + 0.5));
        simd::taper_frames(starts.data(),
                           count,
                           2 * p.bins,
                           mean,
                           p.taper.data(),
                           reinterpret_cast<float*>(p.transform.in()));
        simd::add_squares(reinterpret_cast<const float*>(p.transform.run()),
                          count,
                          2 * p.bins,
                          p.squares.data());
        if (first + count == p.frames || (first / p.batch + 1) % batches_per_flush == 0) {
            for (int f = 0; f < p.bins; ++f)
                p.sums[f] += p.squares[2 * f] + p.squares[2 * f + 1];
            p.squares = 0;
        }
    }
    Eigen::Map<Eigen::ArrayXf>(powers, p.bins) = (p.sums / p.frames).cast<float>();
    const double power = p.sums.mean() / p.frames;
    return power > 1e-32 && power < 1e28;
}

} // namespace gr::covsense::kernel
