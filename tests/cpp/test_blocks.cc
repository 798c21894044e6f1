// SPDX-License-Identifier: GPL-3.0-or-later
#include "samples.h"

#include <gnuradio/blocks/null_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/covsense/burst_gate.h>
#include <gnuradio/covsense/change_detector.h>
#include <gnuradio/covsense/channel_sensor.h>
#include <gnuradio/covsense/covariance.h>
#include <gnuradio/covsense/covariance_messages.h>
#include <gnuradio/covsense/detector.h>
#include <gnuradio/covsense/lmmse_estimator.h>
#include <gnuradio/covsense/source_counter.h>
#include <gnuradio/covsense/spectrum_sensor.h>
#include <gnuradio/top_block.h>

#include <boost/test/unit_test.hpp>

#include <future>
#include <thread>

using namespace gr::covsense;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_CASE(blocks_take_settings_from_other_threads_while_they_run)
{
    samples x(1, 100 * 1024);
    x.add_tone(30 * 1024, 40 * 1024, 1);
    x.spoil(60 * 1024, 1024);
    const auto source = gr::blocks::vector_source_c::make(
        { x.complex_row(), x.complex_row() + x.count }, true);

    kernel::counting_settings tones;
    tones.lags = 4;
    const auto matrices = covariance::make(tones);
    const auto map = std::make_shared<kernel::linear_map>(1, 1, false);
    const std::vector<std::shared_ptr<sensing_block>> sensors{ spectrum_sensor::make(),
                                                               channel_sensor::make(),
                                                               burst_gate::make(
                                                                   {}, true, 100),
                                                               detector::make(4) };
    const std::vector<std::shared_ptr<counting_block>> counters{
        source_counter::make(tones), rank_estimator::make(4)
    };
    const auto changes = change_detector::make(4);

    const auto graph = gr::make_top_block("threads");
    graph->connect(source, 0, matrices, 0);
    const auto trainer = covariance_messages::make(4, 3, "start");
    graph->connect(matrices, 0, trainer, 0);
    std::vector<gr::block_sptr> all{ changes, lmmse_estimator::make(map) };
    for (const auto& sensor : sensors)
        all.push_back(std::dynamic_pointer_cast<gr::block>(sensor));
    for (const auto& counter : counters)
        all.push_back(std::dynamic_pointer_cast<gr::block>(counter));
    for (const gr::block_sptr& block : all) {
        if (block->input_signature()->sizeof_stream_item(0) == sizeof(gr_complex))
            graph->connect(source, 0, block, 0);
        else
            graph->connect(matrices, 0, block, 0);
        graph->connect(
            block,
            0,
            gr::blocks::null_sink::make(block->output_signature()->sizeof_stream_item(0)),
            0);
    }

    const auto meddle = [&] {
        for (int turn = 0; turn < 200; ++turn) {
            const double rate = turn % 2 ? 1e-2 : 1e-4;
            for (const auto& sensor : sensors) {
                sensor->set_pfa(rate);
                sensor->set_sample_rate(1e4 + turn / 50);
                sensor->set_center_frequency(1e6 * (turn / 20));
                if (turn % 70 == 0)
                    std::dynamic_pointer_cast<gr::block>(sensor)->_post(
                        pmt::intern("reset"), pmt::PMT_T);
            }
            for (const auto& counter : counters)
                counter->set_alpha(rate);
            changes->set_pfa(rate);
            trainer->set_state(turn % 3 ? "mixed" : "hold");
            map->set({ rate }, { 0 });
            std::this_thread::sleep_for(2ms);
        }
    };
    graph->start();
    for (int round = 0; round < 3; ++round) {
        if (round == 1) {
            graph->lock();
            graph->unlock();
        }
        auto other = std::async(std::launch::async, meddle);
        meddle();
        other.get();
    }
    graph->stop();
    graph->wait();
    for (const gr::block_sptr& block : all)
        BOOST_TEST(block->nitems_read(0) > 0, block->name());
}
