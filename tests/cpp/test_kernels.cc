// SPDX-License-Identifier: GPL-3.0-or-later
#include "../../lib/kernel/simd/order.h"
#include "samples.h"

#include <gnuradio/covsense/kernel/accumulator.h>
#include <gnuradio/covsense/kernel/activity_decoder.h>
#include <gnuradio/covsense/kernel/change_finder.h>
#include <gnuradio/covsense/kernel/channel_watch.h>
#include <gnuradio/covsense/kernel/counter.h>
#include <gnuradio/covsense/kernel/linear_map.h>
#include <gnuradio/covsense/kernel/sensor.h>
#include <gnuradio/covsense/kernel/simd.h>
#include <gnuradio/covsense/kernel/trispectrum.h>
#include <gnuradio/covsense/kernel/welch.h>

#include <boost/test/unit_test.hpp>

#include <random>

using namespace gr::covsense::kernel;
using cfloat = std::complex<float>;

namespace {

template <class Check>
void on_every_target(Check check)
{
    const std::vector<std::string> targets = simd_targets();
    // The best comes last, and stays.
    for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
        use_simd_target(*target);
        BOOST_TEST_CONTEXT(*target) check();
    }
}

geometry shape_of(int channels, int lags, int window)
{
    geometry shape;
    shape.channels = channels;
    shape.lags = lags;
    shape.window = window;
    return shape;
}

std::vector<cfloat> covariances(const samples& x, const geometry& shape)
{
    accumulator sums(shape);
    std::vector<cfloat> matrices(sums.windows_in(x.count) * shape.matrix_size() *
                                 shape.matrix_size());
    sums.feed(x.rows().data(), x.count, matrices.data());
    return matrices;
}

//! 100 windows: a tone in 30 to 39, and every other one of 60 to 70 spoiled.
samples eventful(int channels, std::int64_t window, bool real = false)
{
    samples x(channels, 100 * window, real);
    x.add_tone(30 * window, 40 * window, 1.5);
    x.spoil(60 * window, window);
    return x;
}

} // namespace

BOOST_AUTO_TEST_CASE(the_nth_smallest_is_that_of_a_sort)
{
    const float awkward[] = { 0.f, -0.f, 1, 1, -1, 1e-42f, 3e38f, HUGE_VALF, -HUGE_VALF };
    on_every_target([&] {
        std::mt19937 random(1);
        std::normal_distribution<float> normal;
        for (int count = 1; count < 70; ++count) {
            std::vector<float> values(count);
            for (float& each : values)
                each = random() % 4 < unsigned(count % 5)
                           ? awkward[random() % std::size(awkward)]
                           : std::sinh(20 * normal(random));
            std::vector<float> sorted = values;
            std::sort(sorted.begin(), sorted.end());
            values.insert(values.begin() + random() % count, count % 2, NAN);
            for (int rank = 0; rank < count; ++rank)
                BOOST_REQUIRE(simd::nth_smallest(values.data(), values.size(), rank) ==
                              sorted[rank]);
        }
    });
}

BOOST_AUTO_TEST_CASE(covariances_match_their_definition)
{
    const int cases[][3] = { { 1, 1, 1 },    { 2, 1, 15 },   { 7, 1, 17 },
                             { 64, 1, 70 },  { 5, 1, 3101 }, { 1, 2, 2 },
                             { 1, 23, 37 },  { 3, 7, 2100 }, { 1, 40, 2049 },
                             { 1, 301, 900 } };
    on_every_target([&] {
        for (const auto& [channels, lags, window] : cases)
            for (const bool real : { false, true }) {
                geometry shape = shape_of(channels, lags, window);
                shape.real = real;
                const samples x(channels, window, real);
                const std::vector<cfloat> found = covariances(x, shape);
                const int size = shape.matrix_size();
                double worst = 0;
                for (int entry = 0; entry < size * size; entry += 1 + size / 7) {
                    const int i = entry / size, j = entry % size;
                    std::complex<double> sum;
                    for (int n = 0; n < shape.snapshots(); ++n)
                        sum += x.at(i / lags, n + i % lags) *
                               std::conj(x.at(j / lags, n + j % lags));
                    worst = std::max(
                        worst,
                        std::abs(cfloat(sum / double(shape.snapshots())) - found[entry]) +
                            0.0);
                }
                BOOST_TEST(worst < 2e-5);
            }
    });
}

BOOST_AUTO_TEST_CASE(every_detector_finds_a_tone_and_survives_bad_samples)
{
    for (const std::string& method : detection_methods())
        for (const int channels : { 1, 3 })
            BOOST_TEST_CONTEXT(method << " on " << channels)
            {
                sensing_settings settings;
                settings.method = method;
                settings.channels = channels;
                settings.window = 301;
                settings.pfa = 1e-3;
                const int size = channels == 1 ? 5 : 3;
                settings.lags = size / channels;
                settings.real = channels == 3 && method == "mme";
                for (int entry = 0;
                     (method == "ec" || method == "ftm") && entry < size * size;
                     ++entry)
                    settings.signal.push_back(std::polar(
                        1.f, (channels == 1 ? 0.9f : 1) * (entry / size - entry % size)));
                sensor sense(settings);
                findings found;
                eventful(channels, settings.window, settings.real)
                    .in_pieces(700, [&](auto rows, auto count) {
                        sense.feed(rows, count, found);
                    });
                sense.finish(found);
                BOOST_REQUIRE_EQUAL(found.decisions.size(), 100);
                BOOST_TEST(found.decisions[35].detected);
                for (int spoiled = 60; spoiled <= 70; spoiled += 2)
                    BOOST_TEST(!found.decisions[spoiled].valid);
                BOOST_TEST((found.decisions[99].valid && !found.decisions[99].detected));
            }
}

BOOST_AUTO_TEST_CASE(a_second_thread_and_a_users_statistic_follow_any_cuts)
{
    for (const bool custom : { false, true }) {
        sensing_settings settings;
        settings.channels = custom ? 1 : 2;
        if (custom) {
            settings.lags = 2;
            settings.statistic =
                [](const auto* matrices, int count, int size, double* values) {
                    for (int k = 0; k < count; ++k)
                        values[k] = std::abs(matrices[k * size * size + 1]);
                };
        }
        samples x(settings.channels, 1 << 19);
        for (std::int64_t start = 20000; start < 400000; start += 30000)
            x.add_tone(start, start + 9000, 5);
        x.spoil(200000, 700);
        const auto statistics = [&](std::int64_t longest) {
            sensor sense(settings);
            findings found;
            x.in_pieces(longest,
                        [&](auto rows, auto count) { sense.feed(rows, count, found); });
            sense.finish(found);
            BOOST_TEST((found.decisions[375].detected && !found.decisions[500].detected));
            std::vector<float> values;
            for (const decision& each : found.decisions)
                values.push_back(each.statistic);
            return values;
        };
        BOOST_TEST(statistics(5000) == statistics(200000));
    }
}

BOOST_AUTO_TEST_CASE(every_counter_counts_a_tone_and_survives_bad_samples)
{
    on_every_target([] {
        for (const std::string& method : counting_methods()) {
            counting_settings settings;
            settings.method = method;
            settings.channels = 5;
            settings.window = 203;
            counter count_in(settings, false);
            counts found;
            found.with_subspaces = true;
            eventful(5, settings.window).in_pieces(500, [&](auto rows, auto count) {
                count_in.feed(rows, count, found);
            });
            BOOST_TEST(found.estimates.at(35).count == 1, method);
            BOOST_TEST(!found.estimates.at(62).valid, method);
        }
    });
}

BOOST_AUTO_TEST_CASE(the_channel_watch_places_a_tone)
{
    on_every_target([] {
        for (const int subbands : { 2, 7, 50 }) {
            channel_settings settings;
            settings.subbands = subbands;
            settings.window = 41 * subbands;
            channel_watch watch(settings);
            channel_findings found;
            eventful(1, watch.window()).in_pieces(999, [&](auto rows, auto count) {
                watch.feed(rows, count, found);
            });
            watch.finish(found);
            const int tone = subbands / 2 + std::lround(0.9 / (2 * M_PI) * subbands);
            BOOST_TEST(found.detected.at(35 * subbands + tone));
            BOOST_TEST(!found.valid.at(60));
        }
    });
}

BOOST_AUTO_TEST_CASE(samples_are_counted_past_32_bits)
{
    constexpr std::int64_t first = (std::int64_t(1) << 32) - 35 * 256;
    const geometry shape = shape_of(2, 2, 256);
    const std::vector<cfloat> matrices = covariances(eventful(2, shape.window), shape);

    sensing_settings sensing;
    change_settings changing;
    static_cast<geometry&>(sensing) = static_cast<geometry&>(changing) = shape;
    findings found;
    matrix_detector(sensing, first).feed(matrices.data(), 50, found);
    BOOST_TEST(found.events.at(1).start == first + 30 * shape.window);
    BOOST_TEST(found.events.at(1).stop == first + 40 * shape.window);

    std::vector<comparison> verdicts(100);
    std::vector<change> changes;
    change_finder(changing, first).feed(matrices.data(), 100, verdicts.data(), changes);
    BOOST_TEST(changes.at(1).sample == first + 40 * shape.window);
}

BOOST_AUTO_TEST_CASE(a_tone_is_decoded_from_spectra_and_marks_the_trispectrum)
{
    constexpr int bins = 16, slot = 333, tone = 10;
    const samples x = eventful(1, slot);
    on_every_target([&] {
        welch spectrum(bins, slot);
        std::vector<float> spectra(50 * bins);
        for (int k = 0; k < 50; ++k)
            BOOST_TEST(spectrum(x.complex_row() + k * slot, &spectra[k * bins]));
        activity_model model{ std::vector<float>(bins, 1), {}, { 0 }, {} };
        for (int f = 0; f < bins; ++f)
            model.components.push_back(std::max(0.f, spectra[35 * bins + f] - 1));
        const auto masks =
            activity_decoder(model).decode({ 50, spectra.data(), nullptr });
        for (int k = 0; k < 50; ++k)
            BOOST_TEST(masks[k] == (k / 10 == 3));

        const auto slice = trispectrum_slice(
            { x.complex_row() + 35 * slot, x.complex_row() + 60 * slot }, slot, bins);
        BOOST_TEST(slice[tone * bins + tone] < -100);
    });
}

BOOST_AUTO_TEST_CASE(a_linear_map_matches_its_definition)
{
    on_every_target([] {
        for (const bool real : { false, true })
            for (const int count : { 1, 7, 1037 }) {
                constexpr int inputs = 3, outputs = 5;
                std::vector<std::complex<double>> gain;
                for (int entry = 0; entry < inputs * outputs; ++entry)
                    gain.emplace_back(entry % 4, real ? 0 : entry % 3);
                linear_map map(inputs, outputs, real);
                map.set(gain, std::vector<std::complex<double>>(outputs, 1));
                const samples y(inputs, count, real), x(outputs, count, real);
                map.apply(
                    y.rows().data(), const_cast<float* const*>(x.rows().data()), count);
                for (int row = 0; row < outputs; ++row) {
                    std::complex<double> expected = 1;
                    for (int c = 0; c < inputs; ++c)
                        expected += gain[row * inputs + c] * y.at(c, count - 1);
                    BOOST_TEST(std::abs(x.at(row, count - 1) - expected) < 1e-5);
                }
            }
    });
}
