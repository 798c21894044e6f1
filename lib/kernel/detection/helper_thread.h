// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace gr::covsense::kernel {

/*!
 * \brief Does numbered jobs in a second thread, ahead of a caller that needs them in
 * order.
 *
 * The caller never waits for a job: it does those that are not ready itself, and the
 * helper skips ahead of it. So the two share the work in whatever proportion their cores
 * allow.
 */
class helper_thread
{
public:
    //! \p job must not throw.
    explicit helper_thread(std::function<void(int)> job);
    ~helper_thread();

    void begin(int jobs);
    //! The caller needs this job now, so the helper will start no earlier one.
    void reach(int job) { d_reached.store(job, std::memory_order_relaxed); }
    //! Returns when the helper has let go of this round's jobs.
    void end();

private:
    void serve();

    const std::function<void(int)> d_job;
    alignas(64) std::atomic<int> d_reached = 0;
    //! Held by the helper while it works.
    alignas(64) std::mutex d_mutex;
    std::condition_variable d_begun;
    int d_jobs = 0;
    bool d_quit = false;
    std::thread d_thread;
};

} // namespace gr::covsense::kernel
