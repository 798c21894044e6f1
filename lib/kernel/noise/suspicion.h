// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>

//! Which windows may be learned as noise. A surprise is -ln(p), and 1 for noise on
//! average.
namespace gr::covsense::kernel::suspicion {

//! Independent windows that a background is a mean of.
constexpr int memory = 256;
//! Before this many, its own error could keep every later window under suspicion.
constexpr int warm_up = 16;
constexpr float enough = 4;
//! The surprise of a standing signal.
constexpr float certain = 60;

//! Builds only while a signal stays. A share \p fresh of the window is new.
inline float after(float before, float surprise, float fresh)
{
    return std::clamp(before + fresh * (surprise - 2), 0.f, 12.f);
}

inline bool allows_learning(float suspicion, float surprise, float windows_learned)
{
    return windows_learned >= warm_up ? suspicion < enough && surprise < 7
                                      : surprise < 10;
}

} // namespace gr::covsense::kernel::suspicion
