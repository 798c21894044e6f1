// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../algebra/fft.h"
#include "../covariance/estimator.h"

namespace gr::covsense::kernel {

/*!
 * \brief Maps independent standard normals to the moments of a window of white noise.
 *
 * A short window is simulated sample by sample, through the estimator itself. A long one
 * is nearly circular, so its moments are the Fourier transform of a few frequency cells
 * with Wishart-distributed power, at a cost that does not depend on its length. A mean
 * over many windows is a signed sum of a few, with the same second and third cumulants.
 */
class noise_sampler
{
public:
    //! With \p from_matrices, the moments are read off a matrix, as a detector block
    //! does.
    noise_sampler(const moment_layout& layout, bool from_matrices);

    //! How many normals a draw takes.
    int dimension() const { return d_dimension * int(d_weights.size()); }
    //! The rough cost of a draw in nanoseconds.
    double cost() const;
    const moments& draw(const float* normals);

private:
    void draw_window(const float* normals, moments& out);
    const float*
    draw_cells(const float* normals, int channels, int count, double samples);
    void transform_cells(fft& transform, int pair, int lags, cfloat* out);

    const moment_layout d_layout;
    const bool d_from_matrices;
    int d_dimension = 0; //!< of one window
    std::vector<float> d_weights;
    moments d_white, d_moments, d_term;

    // Short windows.
    std::optional<estimator> d_estimator;
    moments d_whole;
    std::vector<const float*> d_rows;

    // Long windows.
    double d_samples = 0;
    std::optional<fft> d_spectrum_fft,
        d_matrix_fft;                 //!< of a cell each; none if not drawn
    Eigen::ArrayXXcf d_cells, d_lags; //!< a column for each pair of channels
};

//! All of a geometry that the distribution of its moments depends on.
std::string key_of(const geometry& shape);

} // namespace gr::covsense::kernel
