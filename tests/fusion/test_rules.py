# SPDX-License-Identifier: GPL-3.0-or-later
"""From samples to decisions: false alarms, gain, and what must never read free."""

import numpy as np
import pytest
from gnuradio.covsense import FUSION_RULES, Fuser, NoiseProfile, Report, Reporter
from gnuradio.covsense.fusion.host_clock import HostClock
from gnuradio.covsense.fusion.rules import combine
from gnuradio.covsense.simulation import cheap_receiver, emission, noise
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal, stats
from support import assert_rate, gated, quick

RATE, WINDOW = 1e6, 1024


def unlike_receivers(x):
    """Each row with a gain, a tilt, a spur and an offset of its own."""
    tilts = 0.12 * np.exp(2j * np.arange(len(x)))[:, None]
    gains = np.logspace(-4, 4, len(x))[:, None]
    return gains * cheap_receiver(x + tilts * np.roll(x, 1, -1))


def listen(rows, **options):
    return [Reporter(f"s{i}", RATE, **options).feed(row) for i, row in enumerate(rows)]


def states(heard, **options):
    fuser = Fuser(RATE, **options)
    for reports in heard:
        for report in reports:
            assert fuser.add(report.to_bytes(), 0) is None
    return np.array([each.state for each in fuser.finish()])


def p_values(heard, rule, k=1):
    return np.array([combine(row, rule, k)[0] for row in zip(*heard, strict=True)])


@pytest.fixture(scope="module", params=["learned", "profile"])
def quiet(request):
    rows = unlike_receivers(noise(np.random.default_rng(2), 4, 3300 * WINDOW))
    if request.param == "learned":
        return listen(rows)
    profiles = [NoiseProfile.measure(row[: 2**19]) for row in rows]
    return [listen([row[2**19 :]], noise=p)[0] for row, p in zip(rows, profiles, strict=True)]


@pytest.mark.parametrize(("rule", "k"), [("pooled", 1), ("soft", 1), ("k_of_n", 1), ("k_of_n", 3)])
def test_false_alarms_are_as_asked(quiet, rule, k):
    found = p_values(quiet, rule, k)
    for pfa in (0.1, 0.01, 0.001):
        assert_rate(found < pfa, pfa, slack=1.3)


@pytest.mark.parametrize(("window", "lags"), [(256, 16), (1000, 2), (3000, 64)])
def test_pooling_holds_its_rate_at_other_sizes(rng, window, lags):
    heard = listen(unlike_receivers(noise(rng, 2, 1000 * window)), window=window, lags=lags)
    assert np.mean([each.snapshots > 0 for each in heard[0]]) > 0.95
    assert_rate(p_values(heard, "pooled")[4:] < 0.05, 0.05, slack=1.3)


def test_impulses_and_a_new_gain_raise_no_alarms(rng):
    x = noise(rng, 2, 1000 * WINDOW)
    x[:, ::3001] += 100
    x[0, 500 * WINDOW :] *= 3
    alarms = p_values(listen(x), "pooled") < 0.05
    rise = np.arange(500, 505 + 2**17 // WINDOW)  # until then it may be a signal
    assert alarms[rise].mean() > 0.9
    assert_rate(np.delete(alarms, rise), 0.05, slack=1.3)


def test_the_rules_match_their_definitions():
    values = [0.3, 0.02, 0.6, 0.11]
    reports = [Report("s", 0, RATE, None, WINDOW, True, p, 0, np.zeros(15)) for p in values]
    reports.append(reports[0]._replace(valid=False, p_value=0))
    fisher = stats.combine_pvalues(values)[1] / 0.99
    assert combine(reports, "soft", 1) == (pytest.approx(fisher), 4)
    assert combine(reports, "pooled", 1) == (pytest.approx(fisher), 4)  # with no covariances
    assert combine(reports, "k_of_n", 2) == (pytest.approx(stats.binom.sf(1, 4, 0.11)), 4)
    assert combine(reports, "k_of_n", 5) == (None, 4)


def test_a_report_holds_the_autocorrelation(rng):
    x = signal.lfilter([1], [1, -0.3j], noise(rng, 200 * WINDOW))
    mean = np.mean([each.correlation for each in listen([x], noise="white")[0]], axis=0)
    assert mean == pytest.approx(0.3j ** np.arange(1, 16), abs=0.01)


def test_eight_sensors_find_what_one_cannot(rng):
    on = np.arange(300) >= 240
    wave = gated(emission(rng, len(on) * WINDOW, 0.15, 0.05, -15), on)
    heard = listen(unlike_receivers(noise(rng, 8, len(wave)) + wave))
    assert np.mean(states(heard[:1])[on] == "occupied") < 0.3
    assert np.mean(states(heard)[on] == "occupied") > 0.85
    assert np.mean(states(heard, rule="soft")[on] == "occupied") > 0.5


@pytest.mark.parametrize("rule", FUSION_RULES)
@pytest.mark.parametrize(
    ("centre", "width", "snr_db", "start"),
    [(0.1, 0.1, 3, 0), (-0.2, 0, 3, 0), (0, 0.5, 10, 0), (0.1, 0.1, 0, 3), (0, 0, 20, 40)],
    ids=["standing band", "standing tone", "standing wide", "while learning", "at 0 Hz"],
)
def test_what_one_sensor_of_many_is_sure_of_is_never_free(rng, rule, centre, width, snr_db, start):
    on = np.arange(80) >= start
    x = noise(rng, 12, len(on) * WINDOW)
    x[0] += gated(emission(rng, x.shape[1], centre, width, snr_db), on)
    assert set(states(listen(x), rule=rule)[on]) == {"occupied"}


def test_a_signal_that_stays_is_not_learned(rng):
    on = np.arange(2500) >= 100
    x = noise(rng, len(on) * WINDOW) + gated(emission(rng, len(on) * WINDOW, 0.2, 0.05, -5), on)
    reports = listen([cheap_receiver(x)])[0]
    assert set(states([reports])[on]) == {"occupied"}
    assert abs(reports[-1].correlation[0]) > 0.1


@pytest.mark.parametrize("bad", [np.nan, np.inf, 0, 1e30])
@pytest.mark.filterwarnings("error")
def test_bad_samples_spoil_only_their_windows(rng, bad):
    x = noise(rng, 100 * WINDOW)
    x[50 * WINDOW : 52 * WINDOW] = bad
    found = states(listen([x]), pfa=1e-6)
    assert found.tolist() == ["free"] * 50 + ["unknown"] * 2 + ["free"] * 48


@settings(quick, max_examples=10)
@given(st.lists(st.integers(0, 60 * WINDOW), max_size=12))
def test_reports_do_not_depend_on_how_the_stream_is_cut(cuts):
    x = cheap_receiver(noise(np.random.default_rng(0), 60 * WINDOW))
    x[::5000] += 50
    reporter = Reporter("s0", RATE)
    pieces = [each for piece in np.split(x, sorted(cuts)) for each in reporter.feed(piece)]
    for ours, whole in zip(pieces, listen([x])[0], strict=True):
        assert ours[:-2] == whole[:-2]
        assert ours.snapshots == pytest.approx(whole.snapshots)
        assert ours.correlation == pytest.approx(whole.correlation, abs=1e-5)


def test_windows_lie_on_one_grid_whenever_a_sensor_starts(rng):
    x = noise(rng, 10 * WINDOW)
    early, late = (Reporter("s", RATE, noise="white") for _ in range(2))
    late.set_time(1500 / RATE)
    for a, b in zip(early.feed(x)[2:], late.feed(x[1500:]), strict=True):
        assert a.time == b.time
        assert a.correlation == pytest.approx(b.correlation, abs=1e-5)


def test_no_window_spans_a_retune(rng):
    reporter = Reporter("s", RATE, center_frequency=1e8, settle=0.002)
    reporter.feed(noise(rng, 40 * WINDOW + 500))
    reporter.retune(2e8)
    after = reporter.feed(noise(rng, 5 * WINDOW))
    assert after[0].time == 41 * WINDOW / RATE
    assert [each.valid for each in after] == [False, False, True, True]
    assert {(each.center_frequency, each.snapshots) for each in after} == {(2e8, 0)}


def test_the_host_clock_follows_drift_and_overflows_but_not_delays(rng):
    clock, counted, errors = HostClock(0.002), 0.0, []
    for step in range(6000):
        true = 1e9 + step * 0.01 + 0.3 * (step >= 3000)
        counted += clock.correction(counted, true + rng.exponential(0.02))
        errors.append(abs(counted - true))
        counted += 0.01 * (1 + 2e-4)
    assert max(errors[300:3000] + errors[3300:]) < 0.004


@pytest.mark.parametrize(
    "wrong", [{"name": ""}, {"sample_rate": 0}, {"window": 100}, {"lags": 65}, {"noise": "pink"}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Reporter(**{"name": "s", "sample_rate": RATE} | wrong)
