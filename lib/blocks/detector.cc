// SPDX-License-Identifier: GPL-3.0-or-later
#include "matrix_stream.h"
#include "sensing_block_impl.h"

#include <gnuradio/covsense/detector.h>

namespace gr::covsense {

namespace {

class detector_impl : public detector, public sensing_block_impl
{
public:
    detector_impl(int size,
                  const kernel::sensing_settings& settings,
                  bool geometry_stated)
        : gr::block("detector", matrix_stream::signature(size), outputs()),
          sensing_block_impl(settings),
          d_input(size, settings, geometry_stated)
    {
        settings.validate_choices();
        if (geometry_stated)
            d_kernel.emplace(settings);
    }

private:
    kernel::sensing* sensing() override { return d_kernel ? &*d_kernel : nullptr; }
    std::int64_t position() const override { return d_kernel->position(); }

    int process(const float* const* rows,
                std::int64_t& count,
                int room,
                gr_vector_void_star& output) override
    {
        count = std::min<std::int64_t>(count, room);
        const std::vector<gr::tag_t> incoming = incoming_tags(count);
        for (const gr::tag_t& tag : incoming) {
            if (pmt::eq(tag.key, tags::geometry_key()) && tag.offset == 0)
                adopt(tag.value);
            else if (pmt::eq(tag.key, tags::geometry_key()))
                count = std::min<std::int64_t>(count, tag.offset);
        }
        for (const gr::tag_t& tag : incoming)
            if (std::int64_t(tag.offset) < count)
                pass_on(tag);

        if (d_kernel) {
            d_kernel->feed(reinterpret_cast<const gr_complex*>(rows[0]), count, d_found);
        } else {
            d_found.decisions.resize(count);
            if (!d_tagged)
                complain(matrix_stream::untagged);
        }
        return emit(output);
    }

    void adopt(const pmt::pmt_t& geometry)
    {
        d_tagged = true;
        try {
            std::int64_t first_sample = 0;
            if (!d_input.read(geometry, d_settings, first_sample))
                return;
            drain();
            d_kernel.emplace(d_settings, first_sample);
        } catch (const std::exception& error) {
            drain();
            d_kernel.reset();
            complain(error.what());
        }
    }

    void pass_on(const gr::tag_t& tag)
    {
        const bool is_origin = pmt::eq(tag.key, tags::origin_key());
        if (!is_origin && !pmt::eq(tag.key, tags::geometry_key()))
            place_tag(tag.offset, tag.key, tag.value, tag.srcid);
        if (d_kernel && is_origin && pmt::is_tuple(tag.value) &&
            pmt::length(tag.value) == 3 && pmt::is_uint64(pmt::tuple_ref(tag.value, 2)))
            follow_tag(pmt::tuple_ref(tag.value, 0),
                       pmt::tuple_ref(tag.value, 1),
                       pmt::to_uint64(pmt::tuple_ref(tag.value, 2)));
        // Other makers' blocks do not say where in its window a tag was.
        else if (d_kernel && !d_tagged)
            follow_tag(tag.key, tag.value, position() + tag.offset * d_settings.step());
    }

    matrix_stream d_input;
    bool d_tagged = false;
    std::optional<kernel::matrix_detector> d_kernel;
};

} // namespace

detector::sptr
detector::make(int size, const kernel::sensing_settings& settings, bool geometry_stated)
{
    return gnuradio::make_block_sptr<detector_impl>(size, settings, geometry_stated);
}

} // namespace gr::covsense
