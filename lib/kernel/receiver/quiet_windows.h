// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "background.h"

namespace gr::covsense::kernel {

/*!
 * \brief The receiver's noise as a window measures it: the mean of those that the caller
 * knows to be quiet.
 *
 * It adds what a spectrum lacks: the coupling between antennas, and what conditioning and
 * the window's own ends do.
 */
class quiet_windows
{
public:
    //! A share \p fresh of each window is new.
    quiet_windows(const moment_layout& layout, double fresh);

    bool empty() const { return d_count == 0; }
    //! Its own error is small beside one window's scatter.
    bool settled() const { return d_count * d_fresh >= 12; }
    const background& noise() const { return d_noise; }
    void add(const observation& window);
    void clear() { d_count = 0; }

private:
    const moment_layout d_layout;
    const float d_fresh;
    background d_noise;
    std::int64_t d_count = 0;
    float d_squared_weights = 0;
};

} // namespace gr::covsense::kernel
