// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../kernel/require.h"
#include "tags.h"

#include <gnuradio/io_signature.h>

namespace gr::covsense {

//! The geometry of a stream of matrices, from its tag or from the user, but not both
//! ways.
class matrix_stream
{
public:
    matrix_stream(int size, const kernel::geometry& shape, bool stated) : d_size(size)
    {
        if (!stated)
            return;
        shape.validate();
        kernel::require(shape.matrix_size() == size,
                        "size",
                        size,
                        "must be channels x lags, ",
                        shape.matrix_size());
        d_stated = tags::to_pmt(shape, 0);
    }

    static gr::io_signature::sptr signature(int size)
    {
        kernel::require(size >= 1 && size <= kernel::max_matrix_size,
                        "size",
                        size,
                        "must be 1 to ",
                        kernel::max_matrix_size);
        // Buffers end on a page, so they hold at least 512 matrices of an odd size.
        kernel::require(size <= 512 || size % 4 == 0,
                        "size",
                        size,
                        "channels x lags above 512 must be a multiple of 4, or buffers "
                        "take gigabytes");
        return gr::io_signature::make(1, 1, size * size * sizeof(gr_complex));
    }

    static constexpr const char* untagged =
        "the matrices carry no geometry tag; give window, channels and lags";

    //! Returns false if the tag repeats the last one. Throws if it contradicts the user.
    bool read(const pmt::pmt_t& tag, kernel::geometry& shape, std::int64_t& first_sample)
    {
        const kernel::geometry tagged = tags::read_geometry(tag, first_sample);
        const pmt::pmt_t canonical = tags::to_pmt(tagged, 0);
        if (pmt::equal(canonical, std::exchange(d_last, canonical)))
            return false;
        kernel::require(tagged.matrix_size() == d_size,
                        "size",
                        d_size,
                        "the stream's matrices are of size ",
                        tagged.matrix_size());
        if (d_stated && !pmt::equal(canonical, d_stated))
            throw std::invalid_argument(kernel::text(
                "the stream's geometry is ", canonical, ", not ", d_stated, " as given"));
        shape = tagged;
        return true;
    }

private:
    const int d_size;
    pmt::pmt_t d_stated, d_last = pmt::PMT_NIL;
};

} // namespace gr::covsense
