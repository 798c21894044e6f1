// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <cstdint>
#include <random>
#include <vector>

//! Rows of unit noise, each allocated to its exact size so that an overrun is seen.
class samples
{
public:
    samples(int channels, std::int64_t count, bool real = false)
        : count(count),
          d_floats(real ? 1 : 2),
          d_rows(channels, std::vector<float>(count * d_floats))
    {
        std::mt19937 random(channels + count);
        std::normal_distribution<float> normal(0, std::sqrt(1.f / d_floats));
        for (auto& row : d_rows)
            for (float& value : row)
                value = normal(random);
    }

    //! A tone that reaches every channel, each at its own phase.
    void add_tone(std::int64_t start, std::int64_t stop, float amplitude)
    {
        for (std::size_t c = 0; c < d_rows.size(); ++c)
            for (std::int64_t n = start; n < stop; ++n)
                for (int part = 0; part < d_floats; ++part)
                    d_rows[c][n * d_floats + part] +=
                        amplitude * std::cos(0.9 * n + c - part * M_PI / 2);
    }

    //! What broken receivers give, in every other stretch of \p length from \p start.
    void spoil(std::int64_t start, std::int64_t length)
    {
        for (const float value : { NAN, INFINITY, 0.f, 3e38f, 1e-42f, 1.f }) {
            for (auto& row : d_rows)
                std::fill_n(&row[start * d_floats], length * d_floats, value);
            start += 2 * length;
        }
    }

    std::complex<double> at(int channel, std::int64_t n) const
    {
        const float* const sample = &d_rows[channel][n * d_floats];
        return { sample[0], d_floats == 2 ? sample[1] : 0 };
    }

    const std::complex<float>* complex_row(int channel = 0) const
    {
        return reinterpret_cast<const std::complex<float>*>(d_rows[channel].data());
    }

    std::vector<const float*> rows(std::int64_t from = 0) const
    {
        std::vector<const float*> found;
        for (const auto& row : d_rows)
            found.push_back(row.data() + from * d_floats);
        return found;
    }

    //! Calls feed(rows, count) with pieces of random sizes up to \p longest.
    template <class Feed>
    void in_pieces(std::int64_t longest, Feed feed) const
    {
        std::mt19937 random;
        for (std::int64_t from = 0, size = 0; from < count; from += size) {
            size = std::min<std::int64_t>(count - from, random() % (longest + 1));
            feed(rows(from).data(), size);
        }
    }

    const std::int64_t count;

private:
    const int d_floats;
    std::vector<std::vector<float>> d_rows;
};
