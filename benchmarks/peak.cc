// SPDX-License-Identifier: GPL-3.0-or-later
// Prints one core's single-precision multiply-adds a second, in vectors of LANES.
#include <algorithm>
#include <chrono>
#include <iostream>

using vector = float __attribute__((vector_size(4 * LANES)));

int main(int argc, char**)
{
    constexpr int chains = 12, steps = 1'000'000;
    const vector factor = vector{} + 0.5f * argc;
    vector sums[chains];
    for (int c = 0; c < chains; ++c)
        sums[c] = factor * float(c);
    double best = 1;
    for (int run = 0; run < 100; ++run) {
        const auto start = std::chrono::steady_clock::now();
        for (int step = 0; step < steps; ++step)
#pragma GCC unroll 12
            for (vector& sum : sums)
                sum = sum * factor + factor;
        const std::chrono::duration<double> taken =
            std::chrono::steady_clock::now() - start;
        best = std::min(best, taken.count());
    }
    std::cout << double(chains) * steps * LANES / best << '\n';
    return std::any_of(sums, sums + chains, [](const vector& sum) { return sum[0] < 0; });
}
