// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/results.h>
#include <gnuradio/covsense/kernel/timeline.h>

namespace gr::covsense::kernel {

class judge;
class lookahead;

//! How much of its findings a caller reads. Each includes those before it.
enum class interest {
    events,
    decisions, //!< only `detected` and `valid`
    statistics,
};

//! What the two detectors share: everything after a window has been measured.
class COVSENSE_API sensing
{
public:
    virtual ~sensing();

    //! Takes effect from the next window, at no cost.
    void set_pfa(double pfa);
    kernel::timeline& timeline();
    const geometry& shape() const;
    //! Why windows cannot be judged at present, or nothing.
    std::string complaint() const;
    //! It is known of every sample before this one whether it belongs to an event.
    std::int64_t settled() const;
    //! The steady tones that are being taken for the receiver's own.
    std::vector<line> lines() const;
    //! The events that the finder is following, as far as they are known.
    std::vector<event> open_events() const;
    //! Ends the events that are still open.
    virtual void finish(findings& out);

protected:
    explicit sensing(std::unique_ptr<judge> made);

    std::unique_ptr<judge> d_judge;
};

/*!
 * \brief Samples in; a decision per window, and events, out.
 *
 * \code
 * sensor watch({});
 * findings found;
 * watch.feed(rows, count, found);
 * watch.finish(found);
 * \endcode
 */
class COVSENSE_API sensor : public sensing
{
public:
    //! With \p report_lags, findings also hold that many lags of each whitened window.
    explicit sensor(const sensing_settings& settings, int report_lags = 0);
    ~sensor() override;

    //! The number of samples fed so far.
    std::int64_t position() const;
    //! How many windows the next \p count samples complete.
    std::int64_t windows_in(std::int64_t count) const;
    //! The most samples that complete no more than \p windows windows.
    std::int64_t samples_for(std::int64_t windows) const;
    //! Takes \p count samples from each row, and appends to \p out. Work that only
    //! what is not \p wanted needs may be left undone. The rows may go on with the
    //! \p following samples that the next call begins with, to be worked on meanwhile.
    void feed(const float* const* rows,
              std::int64_t count,
              findings& out,
              interest wanted = interest::statistics,
              std::int64_t following = 0);
    //! How many of \p count samples at hand are best left to follow.
    std::int64_t samples_to_leave(std::int64_t count) const;
    void finish(findings& out) override;
    //! Drops the window in progress. The next one starts \p samples from now.
    void skip(std::int64_t samples);

private:
    void feed_batch(const float* const* rows,
                    std::int64_t count,
                    findings& out,
                    interest wanted,
                    lookahead* ahead);

    struct parts;
    std::unique_ptr<parts> d_parts;
};

//! The same from covariance matrices, as an accumulator of the same geometry gives them.
class COVSENSE_API matrix_detector : public sensing
{
public:
    //! \p first_sample is where the first matrix's window starts.
    explicit matrix_detector(const sensing_settings& settings,
                             std::int64_t first_sample = 0);

    //! Where the next matrix's window starts.
    std::int64_t position() const { return d_position; }
    void feed(const std::complex<float>* matrices, std::int64_t count, findings& out);

private:
    std::int64_t d_position;
};

} // namespace gr::covsense::kernel
