// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/api.h>
#include <gnuradio/sync_block.h>

namespace gr::covsense {

/*!
 * \brief Covariances in; the mean of each few out, on "interference" or "mixed".
 *
 * The matrices on each side of a change of state may hold both, and are left out, as are
 * those that are not finite.
 *
 * \code
 * auto trainer = covariance_messages::make(4, 16, "start");
 * graph->connect(matrices, 0, trainer, 0);
 * \endcode
 */
class COVSENSE_API covariance_messages : virtual public gr::sync_block
{
public:
    using sptr = std::shared_ptr<covariance_messages>;

    /*!
     * \p state is "interference", "mixed", "hold" to use none, or "start" for one message
     * of interference and the rest mixed. With "input", a second input has a byte for
     * each matrix: 0 for interference, 1 for mixed and any other to hold.
     */
    static sptr make(int channels, std::int64_t average, const std::string& state);

    //! To any but "input", and not from it.
    virtual void set_state(const std::string& state) = 0;
};

} // namespace gr::covsense
