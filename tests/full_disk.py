# SPDX-License-Identifier: GPL-3.0-or-later
import resource
from contextlib import contextmanager


@contextmanager
def full_disk(room):
    """No file can grow past `room` bytes. As on a full disk, a write stops part-way, then fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
