# SPDX-License-Identifier: GPL-3.0-or-later
import _thread
import threading

import pytest
from gnuradio.covsense.threads import Ticker, Worker


def test_jobs_run_in_order_and_a_cancelled_or_failed_one_stops_none():
    worker, go, done = Worker("test"), threading.Event(), []
    worker.submit(go.wait)
    jobs = [worker.submit(done.append, k) for k in range(3)]
    failed = worker.submit(int, "x")
    worker.submit(done.append, 3)
    jobs[1].cancel()
    go.set()
    worker.wait()
    assert done == [0, 2, 3]
    with pytest.raises(ValueError, match="invalid literal"):
        failed.result()


def test_a_foreign_thread_that_uses_them_leaves_no_record():
    ticked, ended, idents = threading.Event(), threading.Event(), []

    def as_the_scheduler():
        idents.append(threading.get_ident())
        ticker = Ticker(0.001)
        ticker.start(ticked.set)
        ticked.wait()
        ticker.stop()
        ended.set()

    before = set(threading.enumerate())
    _thread.start_new_thread(as_the_scheduler, ())
    assert ended.wait(30)
    assert idents[0] not in [each.ident for each in set(threading.enumerate()) - before]
