// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/tags.h>
#include <gnuradio/tags.h>

//! The tags that these blocks read and write.
namespace gr::covsense::tags {

//! On a matrix stream: a dictionary of the geometry, and "first_sample" of that matrix.
const pmt::pmt_t& geometry_key();
pmt::pmt_t to_pmt(const kernel::geometry& shape, std::int64_t first_sample);
kernel::geometry read_geometry(const pmt::pmt_t& value, std::int64_t& first_sample);

//! Beside a tag moved to a window's item: the tuple (key, value, its sample's index).
const pmt::pmt_t& origin_key();
//! An entry of the geometry tag, true if the matrices are in that order.
const pmt::pmt_t& column_major_key();

} // namespace gr::covsense::tags
