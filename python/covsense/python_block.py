# SPDX-License-Identifier: GPL-3.0-or-later
"""What a block written in Python needs, to be as dependable as one in C++."""

from __future__ import annotations

import gc
import threading
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pmt
from gnuradio import gr

from ._native import native

# GNU Radio holds a Python block by a bare pointer, and crashes if the block is collected.
_BLOCKS: list[Any] = []
_LOCK = threading.Lock()
_SYSTEM = pmt.intern("system")
_LAST_MESSAGES_SECONDS = 2.0
# What pmt.to_pmt would choose, after a slow search.
_SCALARS = {float: pmt.from_double, int: pmt.from_long, str: pmt.intern}


def keep_alive(block: Any) -> None:
    """Keeps a block for as long as a flowgraph may hold it, and frees those that none does."""
    with _LOCK:
        spent = [weakref.ref(each) for each in _BLOCKS if _is_spent(each)]
        if spent:
            _BLOCKS[:] = [each for each in _BLOCKS if all(each is not ref() for ref in spent)]
            gc.collect()
            # One that the caller still has may be connected again.
            _BLOCKS.extend(each for ref in spent if (each := ref()) is not None)
        _BLOCKS.append(block)


def _is_spent(block: Any) -> bool:
    return native.has_run_and_is_loose(block.to_basic_block())


class Publisher:
    """Comes before a block's GNU Radio base, so that a `MessageSink` waits for it to stop."""

    gateway: Any

    def start(self) -> bool:
        native.keep_thread_state(True)
        native.publisher_started(self.gateway)
        return True

    def stop(self) -> bool:
        native.publisher_stopped(self.gateway)
        native.keep_thread_state(False)
        return True


class LargeBuffers:
    """Comes first among a block's bases.

    Buffers are sized from the stated rate. If that stayed, a sink would wait for a full one.
    """

    set_relative_rate: Any

    def ask_for_buffers(self, items: int) -> None:
        self._buffer_items = items
        self.set_relative_rate(1, items)

    def start(self) -> bool:
        self.set_relative_rate(1, 1)
        return super().start()  # type: ignore[misc]

    def stop(self) -> bool:
        self.set_relative_rate(1, self._buffer_items)
        return super().stop()  # type: ignore[misc]


class MessageSink(Publisher, gr.basic_block):
    """A block with one message input, that ends only when it has had all that was sent to it."""

    def __init__(self, name: str, port: str) -> None:
        gr.basic_block.__init__(self, name, None, None)
        keep_alive(self)
        self._port = pmt.intern(port)
        self._publishers_done = 0
        self.message_port_register_in(self._port)
        self.set_msg_handler(self._port, self.receive)
        self.set_msg_handler(_SYSTEM, self._on_system)

    @property
    def backlog(self) -> int:
        """Messages that wait in its queue."""
        return self.nmsgs(self._port)

    def receive(self, message: Any) -> None:
        raise NotImplementedError

    def conclude(self) -> None:
        """No more messages will come. It may be called twice."""

    def queued(self) -> Iterator[Any]:
        """Takes the messages that wait now."""
        for _ in range(self.backlog):
            if (message := self.delete_head_nowait(self._port)) is not None:
                yield message

    def stop(self) -> bool:
        self._finish()
        self._publishers_done = 0
        return super().stop()

    def _on_system(self, message: Any) -> None:
        """Each publisher says that it is done, once for each connection."""
        self._publishers_done += 1
        if self._publishers_done >= native.publisher_connections(self.gateway):
            self._finish()  # before its own subscribers are told that it is done
            self.system_handler(message)

    def _finish(self) -> None:
        native.await_publishers(self.gateway, _LAST_MESSAGES_SECONDS)
        for message in self.queued():
            self.receive(message)
        self.conclude()


class StreamSink(LargeBuffers, Publisher, gr.basic_block):
    """Gives complex samples and their tags to a `Stream`, and has only messages for output."""

    def __init__(self, name: str, channels: int, stream: Any) -> None:
        gr.basic_block.__init__(self, name, [np.complex64] * channels, None)
        keep_alive(self)
        self._stream = stream
        self.ask_for_buffers(2**17)

    def take(self, x: Any) -> None:
        """The next samples, as (channels, samples)."""
        raise NotImplementedError

    def conclude(self) -> None:
        """No more will come. It may be called twice."""

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [1 if native.input_ended(self.gateway, 1) else 2] * ninputs

    def general_work(self, inputs: list[Any], outputs: list[Any]) -> int:
        # A sink whose input has run dry is not called again, so one sample waits for the end.
        ended = native.input_ended(self.gateway, 1)
        count, first = min(map(len, inputs)) - (not ended), self.nitems_read(0)
        for tag in self.get_tags_in_window(0, 0, count):
            try:
                self._stream.follow_tag(tag.key, tag.value, tag.offset - first)
            except (ValueError, RuntimeError) as error:
                gr.logger(self.alias()).warn(f"a {tag.key} tag cannot be read: {error}")
        self.take(np.stack([row[:count] for row in inputs]))
        self.consume_each(count)
        if ended:
            self.conclude()  # now, while subscribers still listen
        return gr.WORK_DONE if ended else 0

    def stop(self) -> bool:
        self.conclude()
        return super().stop()


def to_message(fields: dict[str, Any]) -> Any:
    """A PMT dictionary that prints in the order given. Arrays become float vectors."""
    message = pmt.make_dict()
    for name, value in reversed(fields.items()):
        if isinstance(value, np.ndarray):
            entry = pmt.init_f32vector(len(value), value.tolist())
        else:
            plain = value.item() if isinstance(value, np.generic) else value
            entry = _SCALARS.get(type(plain), pmt.to_pmt)(plain)
        message = pmt.dict_add(message, pmt.intern(name), entry)
    return message


class Facts(NamedTuple):
    """What a tag has made known. What it did not tell is None."""

    offset: int
    """Of the tag, in the items that `work` was given."""
    new_band: bool
    sample_rate: float | None = None
    center_frequency: float | None = None
    time: float | None = None


class TagReader:
    """Reads a block's rx_rate, rx_freq and rx_time tags as the C++ blocks do."""

    def __init__(self, sample_rate: float | None = None) -> None:
        self._timeline = native.Timeline(sample_rate, None)

    def read(self, block: Any, count: int) -> Iterator[Facts]:
        """Those on the next `count` items of its first input. A bad one is logged."""
        line, first = self._timeline, block.nitems_read(0)
        for tag in sorted(block.get_tags_in_window(0, 0, count), key=lambda tag: tag.offset):
            try:
                line.follow_tag(tag.key, tag.value, tag.offset)
            except (ValueError, RuntimeError) as error:
                gr.logger(block.alias()).warn(f"a {tag.key} tag cannot be read: {error}")
                continue
            facts = Facts(tag.offset - first, line.retuned_at(tag.offset))
            match str(tag.key):
                case "rx_rate":
                    yield facts._replace(sample_rate=line.sample_rate)
                case "rx_freq":
                    yield facts._replace(center_frequency=line.tuning)
                case "rx_time":
                    yield facts._replace(time=line.time_of(tag.offset))
