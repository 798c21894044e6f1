// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/receiver_model.h"
#include "band_powers.h"
#include "track.h"

#include <map>

namespace gr::covsense::kernel {

inline float ratio_of(float a, float b) { return std::max(a / b, b / a); }

//! How far apart two tracks' edges can be found though they are at one
//! constants::instant.
inline float slack(const track& a, const track& b)
{
    return constants::instant - 1 + std::max(a.blur(), b.blur());
}

inline bool during(const track& inner, const track& outer)
{
    return inner.first >= outer.first - slack(inner, outer) &&
           (inner.last <= outer.last + slack(inner, outer) || outer.active());
}

//! A band cut into a few, since another sender may cover some of it.
inline std::vector<span> parts_of(span band)
{
    const int count = std::clamp(band.width() / 32, 1, 4);
    std::vector<span> parts;
    for (int k = 0; k < count; ++k)
        parts.push_back({ band.low + k * band.width() / count,
                          band.low + (k + 1) * band.width() / count });
    return parts;
}

//! Which tracks are pieces of one transmission, and which are ghosts of another.
class kinship
{
public:
    //! \p samples may be null.
    kinship(const frame_grid& grid,
            const frame_ring& frames,
            const sample_history* samples,
            const receiver_model& receiver)
        : d_grid(grid),
          d_frames(frames),
          d_samples(samples),
          d_receiver(receiver),
          d_powers(frames)
    {
    }

    //! \p hold, in seconds, overrides how long a pause may be.
    void set_timing(std::optional<double> hold, std::optional<double> sample_rate)
    {
        d_hold = hold;
        d_rate = sample_rate;
    }
    void set_latest(std::int64_t frame) { d_latest = frame; }
    void forget(const track& gone);
    void restart()
    {
        d_independent.clear();
        d_powers.clear();
    }

    //! The longest pause, in samples, after which it is still the same transmission.
    double pause_of(const track& each) const;
    bool has_hold() const { return d_hold.has_value(); }
    bool same_transmission(const track& a, const track& b);
    //! Whether a signal left one track's band by degrees, and went on in the other's. One
    //! track for both would hide whatever comes where it has been.
    bool drifts_into(const track& earlier, const track& later) const;
    //! Whether the bins between two pulses are too empty for one ragged spectrum.
    bool parted(const track& a, const track& b) const;
    //! Whether \p child is a mirror image, skirt, click or distortion of \p parent.
    bool is_ghost(const track& child, const track& parent) const;
    //! Whether it may yet turn out to be.
    bool may_be_ghost(const track& child, const track& parent) const;
    //! The bin at which a standing track is two neighbours, if it is.
    std::optional<int> divide(const track& whole) const;
    //! Whether part of its band has held far less, from this frame on, which the floor
    //! never does.
    bool was_emptier(const track& each, std::int64_t since) const;
    //! How many of a track's last frames held nothing in its own band.
    int frames_absent(const track& part) const;

private:
    bool adjoin(const track& a, const track& b) const;
    //! The mean over the floor in each bin, from this frame on, or over the latest.
    cells excess_in(span bins, std::int64_t since) const;
    //! Whether part of a track lies beyond a valley, as no skirt of the stronger does.
    bool rises_again(const track& weak, const track& strong) const;

    // kinship_drift.cc
    std::optional<float>
    centre_in(span bins, std::int64_t first, std::int64_t last) const;

    // kinship_modulation.cc
    bool take_turns(const track& a, const track& b);
    bool take_turns(span a, span b, std::int64_t first, std::int64_t last) const;
    bool has_twin(const track& side, const track& middle, float centre) const;
    bool are_sidebands(const track& a, const track& b) const;
    //! Each band's power in the latest of these frames.
    std::pair<cells, cells> powers_in(span a,
                                      span b,
                                      std::int64_t first,
                                      std::int64_t last,
                                      int most = constants::compared) const;
    //! Of two bands' powers over these frames, or 0 if chance could give as much.
    float correlation(span a, span b, std::int64_t first, std::int64_t last) const;
    float fast_correlation(span a, span b, std::int64_t first, std::int64_t last) const;

    // kinship_ghosts.cc
    bool has_news(const track& each) const;
    enum class dependence { unknown, follows, independent };
    dependence dependence_of(const track& child, const track& parent) const;
    bool looks_like_ghost(const track& child, const track& parent) const;
    bool takes_from(const track& child, const track& parent) const;
    std::optional<float>
    foot_of_step(span band, std::int64_t frame, int doubt, bool up) const;
    bool switches_with(const track& child, const track& parent) const;
    bool is_splatter(const track& child, const track& parent) const;
    bool in_skirts(const track& child, const track& parent) const;

    const frame_grid d_grid;
    const frame_ring& d_frames;
    const sample_history* const d_samples;
    const receiver_model& d_receiver;
    mutable band_powers d_powers;
    std::optional<double> d_hold, d_rate;
    std::int64_t d_latest = 0;
    //! For pairs of serials, the frames that they shared when last found independent.
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::int64_t> d_independent;
};

} // namespace gr::covsense::kernel
