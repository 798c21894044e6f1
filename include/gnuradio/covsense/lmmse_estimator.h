// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/linear_map.h>
#include <gnuradio/sync_block.h>

#include <functional>
#include <map>

namespace gr::covsense {

/*!
 * \brief Applies a kernel::linear_map to streams, with a port for each of its rows.
 *
 * The map may be set at any time. The first sample of each new gain gets a
 * covsense_model tag, whose value counts the gains so far. The first input's tags pass
 * on.
 *
 * \code
 * auto estimator = lmmse_estimator::make(map);
 * for (int port = 0; port < map->inputs(); ++port)
 *     graph->connect(radio, port, estimator, port);
 * \endcode
 */
class COVSENSE_API lmmse_estimator : virtual public gr::sync_block
{
public:
    using sptr = std::shared_ptr<lmmse_estimator>;

    //! Runs between calls of work. Returns a complaint to log, or nothing. Handlers get a
    //! quarter of the time at most, and of the messages that wait only each port's
    //! newest.
    using handler = std::function<std::string(pmt::pmt_t)>;

    //! Each of \p handlers gets a message port of its name.
    static sptr make(std::shared_ptr<kernel::linear_map> map,
                     const std::map<std::string, handler>& handlers = {});
};

} // namespace gr::covsense
