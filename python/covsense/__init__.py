# SPDX-License-Identifier: GPL-3.0-or-later
"""Spectrum sensing from covariance matrices and higher-order statistics."""

from .recordings import Recording, read_recording
from .sensing.blocks import change_detector, covariance, detector, spectrum_sensor
from .sensing.changes import Change, Comparisons, detect_changes
from .sensing.covariance import sample_covariance
from .sensing.profile import NoiseProfile
from .sensing.results import Detections, Event
from .sensing.sensor import METHODS, Sensor, sense
from .sensing.signal_model import SignalModel
from .simulation.source import scene_source

__all__ = [
    "METHODS",
    "Change",
    "Comparisons",
    "Detections",
    "Event",
    "NoiseProfile",
    "Recording",
    "Sensor",
    "SignalModel",
    "change_detector",
    "covariance",
    "detect_changes",
    "detector",
    "read_recording",
    "sample_covariance",
    "scene_source",
    "sense",
    "spectrum_sensor",
]
