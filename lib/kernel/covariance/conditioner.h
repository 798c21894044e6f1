// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../simd/blocks.h"
#include "../simd/buffer.h"
#include "../types.h"

#include <gnuradio/covsense/kernel/geometry.h>

namespace gr::covsense::kernel {

//! What conditioning found in a window.
struct condition {
    bool sound = true;
    //! How much an uneven envelope raises the variance of every estimate.
    float unevenness = 1;
    //! Power that limiting removed, as a multiple of the power that is left.
    float limited = 0;
};

/*!
 * \brief Takes a real receiver's DC offset, its drift, and impulses out of a window.
 *
 * A straight line is fitted and removed, and short blocks far louder than the median
 * block are scaled down. Gaussian noise almost never has one, so it passes unchanged.
 */
class conditioner
{
public:
    //! Longer windows are conditioned in pieces, each with its own line and median.
    static constexpr int longest_piece = 16384;

    explicit conditioner(const geometry& shape);

    //! The conditioned rows, until the next call.
    const float* const* run(const float* const* rows, condition& found);

private:
    struct piece {
        cdouble offset;
        double energy, raw_energy, unevenness;
        bool sound;
    };

    piece clean(const float* x, int floats, float* out);
    simd::line_pair fit_line(const float* x, int floats, bool weighted);
    void subtract(const float* x, int floats, const simd::line_pair& line, float* out);
    bool mark_flat_blocks(const float* x, int floats);
    bool limit_loud_blocks(int blocks, float slack);

    const geometry d_shape;
    int d_piece_floats;
    std::vector<simd::buffer<float>> d_clean;
    std::vector<const float*> d_rows;
    Eigen::ArrayXf d_gains, d_energies, d_sorted;
    Eigen::ArrayXf d_lively; //!< 0 for a block whose samples are all the same, else 1
    std::array<float, simd::block_floats> d_last{}; //!< a piece's last block, zero-padded
};

} // namespace gr::covsense::kernel
