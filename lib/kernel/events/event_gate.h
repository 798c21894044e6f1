// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cmath>

namespace gr::covsense::kernel {

/*!
 * \brief Decides from each window's surprise, -ln(p), when a transmission starts and
 * ends.
 *
 * It is a CUSUM test. Noise has a mean surprise of 1 and opens an event about once in
 * five million windows. One window with p below 5e-8 does at once; weaker ones add up.
 */
class event_gate
{
public:
    enum class step {
        idle,    //!< the window belongs to no event; drop those held
        hold,    //!< it may yet belong to one
        restart, //!< drop those held, then open an event with it alone
        open,    //!< it and those held open an event
        extend,  //!< it and those held extend the open event
        close,   //!< the open event ended before those held
    };

    //! A share \p fresh of each window is new, so that evidence is not counted twice.
    //! As many \p gates together raise no more false events than one alone.
    explicit event_gate(double fresh = 1, int gates = 1)
        : d_fresh(fresh), d_certain(13.8f + std::log(float(gates)))
    {
    }

    bool is_open() const { return d_open; }
    void reset()
    {
        d_open = false;
        d_sum = d_typical = 0;
    }

    step next(float surprise)
    {
        surprise = std::min(surprise, 60.f);
        return d_open ? next_while_open(surprise) : next_while_closed(surprise);
    }

private:
    static constexpr float drift = 3;
    //! Quiet windows, about, that end an event: pauses within a packet are shorter.
    static constexpr float patience = 4;

    step next_while_closed(float surprise)
    {
        const float before = d_sum;
        d_sum = std::max(0.f, d_sum + d_fresh * (surprise - drift));
        const bool alone = surprise - drift >= d_certain;
        if (!alone && d_sum < d_certain)
            return d_sum > 0 ? step::hold : step::idle;
        d_open = true;
        d_sum = 0;
        d_typical = surprise;
        // Before a strong start, mild surprises were more likely noise.
        return alone && before < 8 ? step::restart : step::open;
    }

    step next_while_open(float surprise)
    {
        // A strong transmission is not prolonged by a window that noise could have given.
        const float bar = std::clamp(d_typical / 4, drift, 10.f);
        d_sum += d_fresh * (surprise - bar);
        // Whatever would open an event keeps this one open.
        if (d_sum >= 0 || surprise - drift >= d_certain) {
            d_sum = 0;
            d_typical += d_fresh * (surprise - d_typical) / 8;
            return step::extend;
        }
        if (d_sum > -std::max(14.f, patience * bar))
            return step::hold;
        reset();
        return step::close;
    }

    float d_fresh, d_certain;
    bool d_open = false;
    float d_sum = 0, d_typical = 0;
};

} // namespace gr::covsense::kernel
