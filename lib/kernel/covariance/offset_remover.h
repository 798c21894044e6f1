// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "moments.h"

#include <optional>

namespace gr::covsense::kernel {

/*!
 * \brief Takes a receiver's DC offset out of one channel's moments, without the samples.
 *
 * An offset adds its power to every lag. Capon's estimate of that is not misled by a
 * signal beside it. No more is taken than the offset so far allows, so that a carrier
 * that comes on at 0 Hz stays.
 */
class offset_remover
{
public:
    //! The moments are means of so many \p samples.
    explicit offset_remover(double samples) : d_samples(samples) {}

    //! Returns false if no more than rounding error is left.
    bool operator()(moments& window);
    void reset() { d_usual.reset(); }

private:
    const double d_samples;
    std::optional<double> d_usual;
};

} // namespace gr::covsense::kernel
