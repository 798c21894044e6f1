# SPDX-License-Identifier: GPL-3.0-or-later
"""Sensors that are late, dead, restarted or wrong, on a simulated clock."""

import numpy as np
import pytest
from gnuradio.covsense import Decision, Fuser, Report
from gnuradio.covsense.fusion.aligner import MAX_SENSORS
from hypothesis import given
from hypothesis import strategies as st
from support import quick

RATE, TIMEOUT = 1024, 5  # a window lasts a second


def report(name, time, **fields):
    plain = Report(name, time, RATE, None, 1024, True, 0.5, 1000, np.zeros(15))
    return plain._replace(**fields).to_bytes()


class Play:
    """Each sensor gives, for each second, the time that it reports then, or bytes, or None."""

    def __init__(self, a=lambda t: t, b=lambda t: t, c=lambda t: t, **options):
        self.fuser = Fuser(RATE, timeout=TIMEOUT, **options)
        self.out = []
        for now in range(100):
            for name, sent in zip("abc", (a(now), b(now), c(now)), strict=True):
                if sent is not None:
                    self.fuser.add(sent if isinstance(sent, bytes) else report(name, sent), now)
                self.out += [(now, each) for each in self.fuser.poll(now)]
        timed = [(now, each) for now, each in self.out if each.time is not None]
        self.times = [each.time for _, each in timed]
        self.sensors = [each.sensors for _, each in timed]
        self.delays = [now - each.time for now, each in timed]


def test_a_window_is_decided_as_soon_as_all_have_reported():
    play = Play()
    assert (play.times, play.sensors) == (list(range(100)), [3] * 100)
    assert set(play.delays[TIMEOUT:]) == {0}


def test_a_slow_sensor_is_waited_for():
    play = Play(c=lambda t: t - 3 if t >= 3 else None)
    assert (play.times, play.sensors) == (list(range(97)), [3] * 97)


def test_a_late_sensor_is_left_out():
    play = Play(c=lambda t: t - 20 if t >= 20 else None)
    assert (play.times, play.sensors) == (list(range(100)), [2] * 100)
    assert play.fuser.dropped["late"] == 80


def test_a_sensor_dies_and_comes_back():
    play = Play(c=lambda t: None if 30 <= t < 60 else t)
    assert play.sensors == [3] * 30 + [2] * 31 + [3] * 39  # its first report is not awaited
    assert max(play.delays) <= TIMEOUT and set(play.delays[36:]) == {0}


@pytest.mark.parametrize("jump", [-50, 1e6])
def test_one_wrong_clock_does_not_move_the_others(jump):
    play = Play(c=lambda t: t + jump * (50 <= t < 70))
    assert (play.times, play.sensors) == (list(range(100)), [3] * 50 + [2] * 21 + [3] * 29)


@pytest.mark.parametrize("jump", [-50, 1e6])
def test_the_center_follows_when_all_clocks_jump(jump):
    play = Play(*[lambda t: t + jump * (t >= 50)] * 3)
    assert play.times[-35:] == [t + jump for t in range(65, 100)]
    assert play.sensors[-35:] == [3] * 35


def test_silence_is_announced_and_is_not_free():
    play = Play(*[lambda t: t if t < 30 else None] * 3)
    assert [each for now, each in play.out if now >= 30] == [Decision("unknown", None, 0, None)] * 7


@pytest.mark.parametrize(
    ("cause", "sent"),
    [
        ("malformed", lambda t: report("c", t)[:-1]),
        ("mismatched", lambda t: report("c", t, window=2048, p_value=0)),
        ("mismatched", lambda t: report("c", t, sample_rate=2048, p_value=0)),
        ("mismatched", lambda t: report("c", t, correlation=np.ones(3))),
        ("mismatched", lambda t: report("c", t, center_frequency=2e8, p_value=0)),
    ],
)
def test_a_wrong_report_is_counted_and_changes_nothing(cause, sent):
    play = Play(c=sent, center_frequency=1e8)
    assert play.out == Play(c=lambda t: None).out
    assert play.fuser.dropped[cause] == 100


def test_a_name_counts_once():
    play = Play(c=lambda t: report("a", t))
    assert set(play.sensors) == {2} and play.fuser.dropped["duplicate"] > 0


def test_sensors_on_different_bands_are_not_mixed():
    def tuned(name, frequency):
        return lambda t: report(name, t, center_frequency=frequency)

    assert set(Play(tuned("a", 2e8), tuned("b", 1e8), tuned("c", 2e8)).sensors) == {2}
    assert {each.state for _, each in Play(tuned("a", 2e8), tuned("b", 1e8)).out} == {"unknown"}


def test_too_few_for_k_is_unknown():
    play = Play(c=lambda t: report("c", t, valid=t < 50), rule="k_of_n", k=3)
    assert [each.state for _, each in play.out] == ["free"] * 50 + ["unknown"] * 50


def test_the_number_of_sensors_is_limited():
    fuser = Fuser(RATE, timeout=TIMEOUT)
    causes = [fuser.add(report(f"s{i}", 0), 0) for i in range(MAX_SENSORS + 1)]
    assert causes == [None] * MAX_SENSORS + ["excess"]


@quick
@given(
    st.lists(
        st.tuples(st.sampled_from("abcd"), st.integers(-30, 30), st.sampled_from([0, 0, 1, 4, 30])),
        min_size=20,
    )
)
def test_the_center_recovers_from_any_history(history):
    fuser, now = Fuser(RATE, timeout=TIMEOUT), 0
    for name, time, pause in history:
        now += pause
        fuser.add(report(name, time), now)
        fuser.poll(now)
    for step in range(60):
        for name in "abc":
            fuser.add(report(name, step - 20), now + step)
        last = fuser.poll(now + step)
    assert [(each.time, each.sensors) for each in last] == [(39, 3)]
    assert fuser.held == 0


@pytest.mark.parametrize("wrong", [{"rule": "or"}, {"pfa": 0}, {"k": 1.5}, {"timeout": 0}])
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Fuser(1e6, **wrong)
