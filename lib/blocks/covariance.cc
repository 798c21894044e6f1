// SPDX-License-Identifier: GPL-3.0-or-later
#include "matrix_block.h"
#include "sample_block.h"
#include "tags.h"

#include <gnuradio/covsense/covariance.h>
#include <gnuradio/covsense/kernel/accumulator.h>

#include <numeric>
#include <unistd.h>

namespace gr::covsense {

namespace {

constexpr long usual_buffer_bytes = 65536;

class covariance_impl : public covariance, public sample_block
{
public:
    covariance_impl(const kernel::geometry& shape, bool column_major)
        : gr::block("covariance",
                    sample_inputs(shape),
                    matrix_block::signature(shape.matrix_size())),
          d_shape(shape),
          d_column_major(column_major),
          d_kernel(shape)
    {
        want_large_buffers();
        // What learns from the matrices must not fall far behind what it is applied to.
        limit_output_buffer(std::max<long>(64, 65536 / shape.step()));
    }

    bool start() override
    {
        d_announced = false;
        return window_block::start();
    }

private:
    //! In whole pages, and as a limit only under the usual size, or GNU Radio warns.
    void limit_output_buffer(long most)
    {
        const long size = output_signature()->sizeof_stream_item(0),
                   page = sysconf(_SC_PAGESIZE);
        const long step = page / std::gcd(page, size), usual = usual_buffer_bytes / size;
        const long items = (std::min(most, std::max(1L, usual)) + step - 1) / step * step;
        if (items < usual)
            set_max_output_buffer(0, items);
        else if (step > 1)
            set_min_output_buffer(0, items);
    }

    int process(const float* const* rows,
                std::int64_t& count,
                int room,
                gr_vector_void_star& output) override
    {
        count = std::min(count, d_kernel.samples_for(room));
        if (!std::exchange(d_announced, true))
            place_tag(0,
                      tags::geometry_key(),
                      pmt::dict_add(tags::to_pmt(d_shape, d_windows * d_shape.step()),
                                    tags::column_major_key(),
                                    pmt::from_bool(d_column_major)));
        for (const gr::tag_t& tag : incoming_tags(count)) {
            const std::int64_t item = d_kernel.windows_in(tag.offset);
            place_tag(item, tag.key, tag.value, tag.srcid);
            place_tag(item,
                      tags::origin_key(),
                      pmt::make_tuple(
                          tag.key, tag.value, pmt::from_uint64(d_position + tag.offset)));
        }

        const int windows = d_kernel.windows_in(count);
        auto* const matrices = static_cast<gr_complex*>(output[0]);
        d_kernel.feed(rows, count, matrices);
        // A Hermitian matrix's transpose is its conjugate.
        if (d_column_major)
            std::for_each(matrices,
                          matrices + std::int64_t(windows) * d_shape.matrix_size() *
                                         d_shape.matrix_size(),
                          [](gr_complex& entry) { entry = std::conj(entry); });
        d_position += count;
        d_windows += windows;
        return windows;
    }

    const kernel::geometry d_shape;
    const bool d_column_major;
    kernel::accumulator d_kernel;
    std::int64_t d_position = 0, d_windows = 0;
    bool d_announced = false;
};

} // namespace

covariance::sptr covariance::make(const kernel::geometry& shape, bool column_major)
{
    shape.validate();
    return gnuradio::make_block_sptr<covariance_impl>(shape, column_major);
}

} // namespace gr::covsense
