// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../events/event_gate.h"
#include "subband_learner.h"

#include <gnuradio/covsense/kernel/results.h>
#include <gnuradio/covsense/kernel/timeline.h>

namespace gr::covsense::kernel {

//! Gives each subband an event gate, and merges those that are open side by side.
class cell_events
{
public:
    explicit cell_events(int subbands);

    //! \p window is null if it could not be judged.
    void add(const subband_learner* window,
             std::int64_t start,
             std::int64_t stop,
             const timeline& stream,
             std::vector<event>& out);
    //! Ends every open event.
    void close(std::vector<event>& out);

private:
    //! Some cells of the time-frequency plane.
    struct patch {
        std::int64_t start = INT64_MAX, stop = 0;
        int low = INT32_MAX, high = 0;
        double power = 0, noise = 0;
        bool standing = false;

        void add(const patch& other);
    };
    struct open_event {
        patch cells;
        int open_subbands = 0;
        std::optional<event> announced;
        std::int64_t first_start = 0; //!< as it was announced
        double rate = 1, offset = 0;  //!< from cycles per sample to what is reported
    };
    struct subband {
        event_gate gate;
        patch held = {};
        std::optional<std::uint64_t> id = {};
    };

    void join(int k, std::vector<event>& out);
    void leave(subband& each, std::vector<event>& out);
    event describe(const open_event& open, bool ended) const;

    std::vector<subband> d_subbands;
    std::map<std::uint64_t, open_event> d_open;
    std::uint64_t d_next_id = 0;
};

} // namespace gr::covsense::kernel
