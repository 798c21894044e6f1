// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../algebra/fft.h"
#include "../simd/plane_buffer.h"

namespace gr::covsense::kernel {

//! Sums of the circular correlations of blocks, for each pair of channels, kept as
//! spectra.
class circular_sums
{
public:
    //! With \p two_sided, each channel has one block as a pair's first and another as its
    //! second, which are rows c and channels + c. \p size is a multiple of simd::widest.
    circular_sums(int channels, int size, bool two_sided);

    int size() const { return d_fft.size(); }
    //! Where a block is written before take(), which leaves it as it is.
    cfloat* block() { return d_fft.in(); }
    void take(int row);
    //! Adds the correlations of the rows taken.
    void add();
    //! Moves what was added into \p sums, where pairs are \p pitch apart.
    void flush(int lags, int pitch, bool real, cdouble* sums);

private:
    const int d_channels, d_second;
    fft d_fft;
    simd::plane_buffer d_rows, d_spectra;
};

} // namespace gr::covsense::kernel
