// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"
#include "../simd/gain.h"

#include <gnuradio/covsense/kernel/linear_map.h>

#include <cmath>
#include <limits>

namespace gr::covsense::kernel {

namespace {

constexpr int most_rows = 1024;

std::vector<std::complex<float>> narrowed(const char* name,
                                          const std::vector<std::complex<double>>& values,
                                          std::size_t count,
                                          bool real)
{
    require(values.size() == count,
            name,
            text(values.size(), " values"),
            "must have ",
            count);
    for (const auto value : values) {
        require(std::abs(value) <= std::numeric_limits<float>::max(),
                name,
                value,
                "must be finite in single precision");
        require(!real || value.imag() == 0, name, value, "must be real for real samples");
    }
    return { values.begin(), values.end() };
}

//! Short rows go through padded copies, so that they round just as long ones do.
void apply_padded(const simd::gain_view& gain,
                  const float* const* y,
                  float* const* x,
                  int floats)
{
    constexpr int length = simd::shortest_gain_row;
    simd::buffer<float> padded((gain.inputs + gain.outputs) * length);
    std::vector<float*> rows;
    for (int row = 0; row < gain.inputs + gain.outputs; ++row)
        rows.push_back(&padded[row * length]);
    for (int row = 0; row < gain.inputs; ++row)
        std::copy_n(y[row], floats, rows[row]);
    simd::apply_gain(gain, rows.data(), &rows[gain.inputs], length);
    for (int row = 0; row < gain.outputs; ++row)
        std::copy_n(rows[gain.inputs + row], floats, x[row]);
}

} // namespace

linear_map::linear_map(int inputs, int outputs, bool real)
    : d_inputs(inputs), d_outputs(outputs), d_real(real)
{
    require(
        inputs >= 1 && inputs <= most_rows, "inputs", inputs, "must be 1 to ", most_rows);
    require(outputs >= 1 && outputs <= most_rows,
            "outputs",
            outputs,
            "must be 1 to ",
            most_rows);
    weights passing;
    passing.gain.resize(inputs * outputs);
    passing.offset.resize(outputs);
    for (int k = 0; k < std::min(inputs, outputs); ++k)
        passing.gain[k * inputs + k] = 1;
    d_weights = std::make_shared<weights>(std::move(passing));
}

void linear_map::set(const std::vector<std::complex<double>>& gain,
                     const std::vector<std::complex<double>>& offset)
{
    const auto next = std::make_shared<weights>();
    next->gain = narrowed("gain", gain, d_inputs * d_outputs, d_real);
    next->offset = narrowed("offset", offset, d_outputs, d_real);
    const std::lock_guard lock(d_mutex);
    next->version = d_weights->version + 1;
    d_weights = next;
}

std::uint64_t
linear_map::apply(const float* const* y, float* const* x, std::int64_t count) const
{
    std::unique_lock lock(d_mutex);
    const auto now = d_weights;
    lock.unlock();

    const simd::gain_view gain{
        now->gain.data(), now->offset.data(), d_inputs, d_outputs, d_real
    };
    const std::int64_t floats = count * (d_real ? 1 : 2);
    if (floats >= simd::shortest_gain_row)
        simd::apply_gain(gain, y, x, floats);
    else if (floats > 0)
        apply_padded(gain, y, x, floats);
    return now->version;
}

} // namespace gr::covsense::kernel
