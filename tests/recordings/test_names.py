# SPDX-License-Identifier: GPL-3.0-or-later
import pytest
from gnuradio.covsense.recordings.names import parse_name
from hypothesis import given, settings
from hypothesis import strategies as st

NOON = 1704110400  # 2024-01-01 12:00 UTC


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("g001_433.92M_250k.cu8", ("cu8", 250e3, 433.92e6, None)),
        ("adsb_1.09GHz_2Msps.cs8", ("cs8", 2e6, 1.09e9, None)),
        ("gqrx_20240101_120000_433920000_1800000_fc.raw", ("cf32", 1.8e6, 433.92e6, NOON)),
        ("gqrx_20240101_120000_433920000_1800000_fc (1).raw", ("cf32", 1.8e6, 433.92e6, NOON)),
        ("gqrx_20241399_120000_7000000_0_fc.cs16", ("cs16", None, 7e6, None)),
        ("SDRSharp_20240101_120000Z_100100000Hz_IQ.wav", ("wav", None, 100.1e6, NOON)),
        ("HDSDR_20240101_120000Z_7100kHz_RF.wav", ("wav", None, 7.1e6, NOON)),
        ("baseband_137914500Hz_20-29-20_24-09-2022.wav", ("wav", None, 137914500, None)),
        (
            "HackRF-20240101_120000-433_920MHz-2MSps-1_750MHz.complex16s",
            ("cs8", 2e6, 433.92e6, None),
        ),
        ("two_433.92M_2.4M.cu8", ("cu8", None, None, None)),
        ("band_40m_take2k_1M6_5kg.raw", (None, None, None, None)),
    ],
)
def test_recorders_names(name, expected):
    assert parse_name(name) == expected


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 6 * 10**9), st.integers(1, 10**8), st.text("abc 0123._-é", max_size=8))
def test_rtl_433_names_round_trip(frequency, rate, title):
    facts = parse_name(f"{title}_{frequency / 1e6:.6f}M_{rate / 1e3:.3f}k.cu8")
    assert (facts.center_frequency, facts.sample_rate) == (frequency, rate)
