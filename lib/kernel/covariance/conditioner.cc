// SPDX-License-Identifier: GPL-3.0-or-later
#include "conditioner.h"

namespace gr::covsense::kernel {

namespace {

using simd::block_floats;
constexpr int block_pairs = block_floats / 2;

//! A block of Gaussian noise exceeds this multiple of the mean energy once in 50000.
constexpr float loud = 2.4f;
//! An impulse biases the first line. Each refit takes at least 30 dB off that error.
constexpr int most_fits = 4;

} // namespace

conditioner::conditioner(const geometry& shape) : d_shape(shape)
{
    const std::int64_t floats = shape.window * shape.floats_per_sample();
    const std::int64_t pieces = round_up(shape.window, longest_piece) / longest_piece;
    d_piece_floats = round_up(round_up(floats, pieces) / pieces, block_floats);
    for (int c = 0; c < shape.channels; ++c)
        d_rows.push_back(d_clean.emplace_back(round_up(floats, block_floats)).data());
    for (auto* each : { &d_gains, &d_energies, &d_sorted, &d_lively })
        each->resize(d_piece_floats / block_floats);
}

const float* const* conditioner::run(const float* const* rows, condition& found)
{
    const std::int64_t floats = d_shape.window * d_shape.floats_per_sample();
    const float share = 1.f / d_shape.channels;
    found = { true, 0, 0 };
    for (int c = 0; c < d_shape.channels; ++c) {
        piece all{};
        for (std::int64_t from = 0; from < floats; from += d_piece_floats) {
            const int length = int(std::min<std::int64_t>(d_piece_floats, floats - from));
            const piece part = clean(rows[c] + from, length, d_clean[c].data() + from);
            const double weight = double(length) / floats;
            all.energy += part.energy;
            all.raw_energy += part.raw_energy;
            all.unevenness += part.unevenness * part.energy * part.energy / weight;
            found.sound &= part.sound;
        }
        if (!found.sound)
            return d_rows.data();
        if (all.energy > 0) {
            found.unevenness += share * all.unevenness / (all.energy * all.energy);
            found.limited += share * (all.raw_energy / all.energy - 1);
        }
    }
    // A constant is a dead input or a receiver's offset alone, and tells of nothing.
    found.sound = found.unevenness > 0;
    found.unevenness = std::max(1.f, found.unevenness);
    return d_rows.data();
}

conditioner::piece conditioner::clean(const float* x, int floats, float* out)
{
    const int blocks = round_up(floats, block_floats) / block_floats;
    std::fill(std::copy(x + (blocks - 1) * block_floats, x + floats, d_last.begin()),
              d_last.end(),
              0.f);
    auto gains = d_gains.head(blocks), energies = d_energies.head(blocks);
    gains = 1;
    bool weighted = mark_flat_blocks(x, floats);

    piece found{ 0, 0, 0, 1, false };
    for (int fit = 0; fit < most_fits && !found.sound; ++fit) {
        const simd::line_pair line = fit_line(x, floats, weighted);
        subtract(x, floats, line, out);
        found.energy = energies.sum();
        if (!std::isfinite(found.energy))
            break;
        const float middle = (floats / 2 - 1) / 2.f;
        found.offset = cdouble(line.level[0] + middle * line.slope[0],
                               d_shape.real ? 0 : line.level[1] + middle * line.slope[1]);
        // A refit moves the blocks' energies a little, which is no reason for another.
        const float slack = fit == 0 ? 1 : 1.5f;
        found.sound = energies.maxCoeff() <= slack * loud * found.energy / blocks ||
                      !limit_loud_blocks(blocks, slack);
        weighted |= !found.sound;
    }
    // What is left of a constant is rounding error.
    if (found.energy <= 1e-11 * std::norm(found.offset) * floats) {
        std::fill_n(out, floats, 0.f);
        found.energy = 0;
        return found;
    }
    found.raw_energy = found.energy;
    if (weighted)
        found.raw_energy =
            (energies.cast<double>() / gains.cast<double>().square().max(1e-60)).sum();
    const double whole_blocks = double(floats) / block_floats;
    found.unevenness = (energies * float(1 / found.energy)).square().sum() *
                       whole_blocks / (1 + 1.0 / block_pairs);
    return found;
}

/*!
 * Blocks are flat where noise is far below one ADC step, or where a driver wrote zeros
 * for lost samples. Returns true for the latter, which are kept at zero.
 */
bool conditioner::mark_flat_blocks(const float* x, int floats)
{
    d_lively = 1;
    int zero_floats = 0;
    for (const float* block = x; block + block_floats <= x + floats;
         block += block_floats)
        if (block[0] == block[2] && std::equal(block + 2, block + block_floats, block)) {
            d_lively[(block - x) / block_floats] = 0;
            zero_floats += block[0] == 0 && block[1] == 0 ? block_floats : 0;
        }
    if (zero_floats == 0 ||
        2 * (std::count(x, x + floats, 0.f) - zero_floats) >= floats - zero_floats)
        return false;
    d_gains = d_lively;
    return true;
}

//! Returns false if no block is loud.
bool conditioner::limit_loud_blocks(int blocks, float slack)
{
    auto energies = d_energies.head(blocks);
    d_sorted.head(blocks) = energies * d_lively.head(blocks);
    float* const first = d_sorted.data();
    float* const end = std::remove(first, first + blocks, 0.f);
    float* const median = first + (end - first) / 2;
    std::nth_element(first, median, end);
    if (end == first || energies.maxCoeff() <= slack * loud * *median)
        return false;
    d_gains.head(blocks) *= (loud * *median / energies.max(loud * *median)).sqrt();
    return true;
}

//! Least squares, with each block weighted by its gain.
simd::line_pair conditioner::fit_line(const float* x, int floats, bool weighted)
{
    const int last = (floats - 1) / block_floats;
    simd::line_pair sums = simd::weighted_sums(x, last, d_gains.data());
    const simd::line_pair rest = simd::weighted_sums(d_last.data(), 1, &d_gains[last]);

    // The sums of w, w t and w t^2.
    double w = 0, wt = 0, wtt = 0;
    const auto add_pairs = [&](double weight, double from, double count) {
        const double middle = from + (count - 1) / 2;
        w += weight * count;
        wt += weight * count * middle;
        wtt += weight * count * (middle * middle + (count * count - 1) / 12);
    };
    // An odd number of real samples ends in half a pair.
    const auto add = [&](double weight, int from, int length) {
        add_pairs(weight, from, length / 2);
        add_pairs(weight / 2, from + length / 2, length % 2);
    };
    if (weighted)
        for (int b = 0; b <= last; ++b)
            add(d_gains[b],
                b * block_pairs,
                std::min(block_floats, floats - b * block_floats));
    else
        add(1, 0, floats);

    simd::line_pair line{};
    const double spread = w * wtt - wt * wt;
    for (int i = 0; i < 2 && spread > 0; ++i) {
        const double wx = double(sums.level[i]) + rest.level[i];
        const double wtx = double(sums.slope[i]) + rest.slope[i] +
                           double(last) * block_pairs * rest.level[i];
        line.slope[i] = (w * wtx - wt * wx) / spread;
        line.level[i] = (wtt * wx - wt * wtx) / spread;
    }
    if (d_shape.real) {
        line.level.fill((line.level[0] + line.level[1]) / 2);
        line.slope.fill((line.slope[0] + line.slope[1]) / 2);
    }
    return line;
}

void conditioner::subtract(const float* x,
                           int floats,
                           const simd::line_pair& line,
                           float* out)
{
    const int whole = floats / block_floats;
    simd::subtract_and_scale(x, whole, line, d_gains.data(), out, d_energies.data());
    if (floats % block_floats)
        d_energies[whole] = 0;
    for (int i = whole * block_floats; i < floats; ++i) {
        out[i] = d_gains[whole] *
                 (x[i] - line.level[i % 2] - float(i / 2) * line.slope[i % 2]);
        d_energies[whole] += out[i] * out[i];
    }
}

} // namespace gr::covsense::kernel
