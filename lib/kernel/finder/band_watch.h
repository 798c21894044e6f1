// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../receiver/spectrogram.h"
#include "finder.h"

namespace gr::covsense::kernel {

/*!
 * \brief The core of every sensor: one receiver model and one finder, kept in step.
 *
 * The model learns from what the finder leaves, and the finder needs the model. So at the
 * start, each time that the frames have doubled, the model is surveyed afresh with
 * hindsight and the finder is run over them again. Events end only after the last time.
 */
class band_watch
{
public:
    //! Of \p channels channels of samples, or with none, of frames that the caller makes.
    band_watch(const frame_grid& grid,
               int channels,
               const noise_setting& noise,
               const event_settings& settings,
               event_book& book);

    //! Ends all events if the stream was \p broken before the sample \p next.
    void follow(const timeline& stream,
                const timeline::disturbance& found,
                std::int64_t next,
                std::vector<event>& out);
    //! Takes those of the samples in \p rows that it has not had yet.
    void feed(const float* const* rows,
              interval samples,
              std::vector<event>& out,
              frame_supply* ahead = nullptr);
    //! Takes the next frame, or null for one that could not be measured.
    void add_frame(const cells* power, std::vector<event>& out);
    //! Ends all events.
    void finish(std::vector<event>& out);

    //! Whether there has been a frame to go by.
    bool ready() const { return d_surveyed > 0; }
    const receiver_model& receiver() const { return d_receiver; }
    //! Counts the times that what passed for noise turned out not to be.
    int revision() const { return d_receiver.revision() + d_hindsights; }
    const frame_grid& grid() const { return d_grid; }
    std::vector<line> lines() const;
    std::vector<event> open_events() const;

    //! Calls \p visit with each track that is on now.
    template <class Visit>
    void each_present(Visit visit) const
    {
        for (const track& each : d_finder.tracks())
            if (d_finder.evident(each))
                visit(each);
    }
    //! The latest sample at or after which a transmission is known to have been on.
    std::int64_t last_busy() const { return d_last_busy; }
    //! A strong signal has lately ended, after which the DC offset has a tail.
    bool offset_unsettled() const
    {
        return d_next - d_last_strong < 2 * constants::offset_memory;
    }
    //! The first sample of the latest signal, however faint, that is on now.
    std::optional<std::int64_t> faint_since() const;
    //! It is known of every sample before this one whether it belongs to an event.
    std::int64_t settled() const;
    //! Whether frames have covered these samples, and found none lost or bad.
    bool found_sound(interval samples) const
    {
        return d_sound_from <= samples.start &&
               samples.stop <= d_grid.origin + (d_next - 1) * d_grid.hop + d_grid.length;
    }
    //! The mean power of the noise in the frames since the last call.
    float take_noise_power();

private:
    bool young() const { return d_surveyed < d_grid.horizon(); }
    void take_frame(std::vector<event>& out);
    void replay();
    void analyse(std::int64_t frame);
    void search_margin(std::int64_t frame, std::int64_t neighbour);
    void publish(std::vector<event>& out);
    void reclaim(const std::vector<std::uint64_t>& ids);

    // band_watch_learning.cc
    std::optional<close_look> look(std::int64_t from_frame = 0) const;
    mean_spectrum recent_mean(std::int64_t from) const;
    void survey();
    void expect_recovery();
    void learn();
    void vet_rise();
    bool is_modulated(const track& narrow) const;
    void vet_tracks();

    const frame_grid d_grid;
    const std::optional<double> d_hold;
    std::optional<sample_history> d_samples;
    std::optional<spectrogram> d_spectrogram;
    frame_ring d_frames;
    std::vector<offset_state> d_offsets; //!< by frame, as in the ring
    receiver_model d_receiver;
    finder d_finder;
    event_book& d_book;

    std::int64_t d_next = 0;        //!< frame
    std::int64_t d_current = 0;     //!< the frame being analysed
    std::int64_t d_band_from = 0;   //!< the first frame since the last retune
    std::int64_t d_run_from = 0;    //!< the first since any break
    std::int64_t d_run_start = 0;   //!< and its first sample
    std::int64_t d_sound_from = 0;  //!< the first sample since a frame was not good
    std::int64_t d_steady_from = 0; //!< the first frame since the floor last stepped
    struct {
        std::int64_t from; //!< the last frame in which the band was not raised
        float vetted;      //!< the level at which it was found to be a signal, or 0
    } d_rise{};
    bool d_running = false;
    int d_seen = 0, d_surveyed = 0; //!< frames of this band, and those at the last survey
    int d_hindsights = 0, d_revision_seen = 0;
    std::int64_t d_last_busy = INT64_MIN;
    std::int64_t d_last_strong = INT32_MIN; //!< a frame
    std::int64_t d_last_calm = INT32_MIN;   //!< the last batch with no strong signal
    float d_calm_power = HUGE_VALF; //!< the most noise since there was none, if known
    double d_noise_sum = 0, d_noise_frames = 0;
    cells d_whitened;
    //! The frame that reaches back past the first sample, less the offset as it was then.
    cells d_leading;
};

} // namespace gr::covsense::kernel
