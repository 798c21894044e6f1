// SPDX-License-Identifier: GPL-3.0-or-later
// Spectrum Sensor in a C++ flowgraph: a tone below the noise, in windows 40 to 49.
#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/covsense/spectrum_sensor.h>
#include <gnuradio/top_block.h>

#include <iostream>
#include <random>

int main()
{
    std::mt19937 random;
    std::normal_distribution<float> normal;
    std::vector<gr_complex> samples;
    for (int n = 0; n < 64 * 1024; ++n) {
        const float amplitude = n / 1024 / 10 == 4 ? 0.7f : 0;
        samples.push_back(gr_complex{ normal(random), normal(random) } +
                          std::polar(amplitude, float(n)));
    }

    const auto graph = gr::make_top_block("sense_tone");
    const auto sensor = gr::covsense::spectrum_sensor::make();
    const auto decisions = gr::blocks::vector_sink_b::make();
    graph->connect(gr::blocks::vector_source_c::make(samples), 0, sensor, 0);
    graph->connect(sensor, 0, decisions, 0);
    graph->run();

    std::cout << "occupied:";
    const auto occupied = decisions->data();
    for (std::size_t window = 0; window < occupied.size(); ++window)
        if (occupied[window])
            std::cout << ' ' << window;
    std::cout << '\n';
}
