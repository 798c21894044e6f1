// SPDX-License-Identifier: GPL-3.0-or-later
#include "helper_thread.h"

#include <climits>
#include <utility>

namespace gr::covsense::kernel {

namespace {
//! Jobs ahead of the caller's, so that the two seldom do the same one.
constexpr int lead = 2;
} // namespace

helper_thread::helper_thread(std::function<void(int)> job)
    : d_job(std::move(job)), d_thread([this] { serve(); })
{
}

helper_thread::~helper_thread()
{
    {
        const std::lock_guard lock(d_mutex);
        d_quit = true;
    }
    d_begun.notify_one();
    d_thread.join();
}

void helper_thread::begin(int jobs)
{
    {
        const std::lock_guard lock(d_mutex);
        d_reached = -1;
        d_jobs = jobs;
    }
    d_begun.notify_one();
}

void helper_thread::end()
{
    d_reached = INT_MAX - lead;
    const std::lock_guard lock(d_mutex);
    d_jobs = 0;
}

void helper_thread::serve()
{
    std::unique_lock lock(d_mutex);
    while (!d_quit) {
        for (int job = 0;
             (job = std::max(job, d_reached.load(std::memory_order_relaxed) + lead)) <
             d_jobs;
             ++job)
            d_job(job);
        d_jobs = 0;
        d_begun.wait(lock, [this] { return d_jobs > 0 || d_quit; });
    }
}

} // namespace gr::covsense::kernel
