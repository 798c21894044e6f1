// SPDX-License-Identifier: GPL-3.0-or-later
#include "decision_block.h"
#include "sample_block.h"

#include <gnuradio/covsense/spectrum_sensor.h>

namespace gr::covsense {

namespace {

class spectrum_sensor_impl : public spectrum_sensor,
                             public decision_block<gr::block>,
                             public sample_block
{
public:
    spectrum_sensor_impl(const kernel::sensing_settings& settings,
                         std::unique_ptr<kernel::sensor> sensor)
        : gr::block("spectrum_sensor", sample_inputs(settings), outputs()),
          d_kernel(std::move(sensor))
    {
        want_large_buffers();
    }

private:
    kernel::sensing* sensing() override { return d_kernel.get(); }
    std::int64_t position() const override { return d_kernel->position(); }

    void apply_pfa(double pfa) override { d_kernel->set_pfa(pfa); }

    int process(const float* const* rows,
                std::int64_t& count,
                int room,
                gr_vector_void_star& output) override
    {
        const std::int64_t at_hand = count;
        count -= d_kernel->samples_to_leave(count);
        take_samples(*d_kernel, count, room);
        d_kernel->feed(rows,
                       count,
                       d_found,
                       output.size() > 2 ? kernel::interest::statistics
                                         : kernel::interest::decisions,
                       at_hand - count);
        return emit(output);
    }

    const std::unique_ptr<kernel::sensor> d_kernel;
};

} // namespace

spectrum_sensor::sptr spectrum_sensor::make(const kernel::sensing_settings& settings)
{
    return gnuradio::make_block_sptr<spectrum_sensor_impl>(
        settings, std::make_unique<kernel::sensor>(settings));
}

} // namespace gr::covsense
