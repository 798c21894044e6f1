# SPDX-License-Identifier: GPL-3.0-or-later
"""Spectrum sensing from covariance matrices and higher-order statistics."""

from .activity.block import activity_estimator
from .activity.estimate import ACTIVITY_METHODS, Activity, Packet, estimate_activity
from .activity.features import slot_spectra
from .activity.signatures import Signatures
from .activity.slices import trispectrum_slice
from .activity.tracker import Tracker
from .counting.blocks import rank_estimator, source_counter
from .counting.counter import CountChange, Counter, Counts, count_sources
from .counting.rank import COUNTING_METHODS, RankEstimate, estimate_rank
from .recordings import Recording, read_recording
from .sensing.blocks import (
    burst_gate,
    change_detector,
    channel_sensor,
    covariance,
    detector,
    spectrum_sensor,
)
from .sensing.changes import Change, Comparisons, detect_changes
from .sensing.channels import ChannelDetections, ChannelSensor, sense_channels
from .sensing.covariance import sample_covariance
from .sensing.profile import NoiseProfile
from .sensing.results import Detections, Event
from .sensing.sensor import METHODS, Sensor, sense
from .sensing.signal_model import SignalModel
from .simulation.source import scene_source

__all__ = [
    "ACTIVITY_METHODS",
    "COUNTING_METHODS",
    "METHODS",
    "Activity",
    "Change",
    "ChannelDetections",
    "ChannelSensor",
    "Comparisons",
    "CountChange",
    "Counter",
    "Counts",
    "Detections",
    "Event",
    "NoiseProfile",
    "Packet",
    "RankEstimate",
    "Recording",
    "Sensor",
    "SignalModel",
    "Signatures",
    "Tracker",
    "activity_estimator",
    "burst_gate",
    "change_detector",
    "channel_sensor",
    "count_sources",
    "covariance",
    "detect_changes",
    "detector",
    "estimate_activity",
    "estimate_rank",
    "rank_estimator",
    "read_recording",
    "sample_covariance",
    "scene_source",
    "sense",
    "sense_channels",
    "slot_spectra",
    "source_counter",
    "spectrum_sensor",
    "trispectrum_slice",
]
from .estimation import *  # noqa
from .fusion import *  # noqa
from .records import *  # noqa
