# SPDX-License-Identifier: GPL-3.0-or-later
"""Estimating signals in clutter: LMMSE fusion, designed measurements and their recovery."""

from .covariance_messages import covariance_messages
from .design import DESIGN_METHODS, design_measurements, measurement_error
from .estimator_block import lmmse_estimator
from .learning import learn_lmmse, lmmse_from_covariances
from .linear import fit_lmmse, lmmse, lmmse_from_sensors
from .mixture import Mixture
from .model import LmmseModel
from .recovery import RECOVERY_METHODS, Recovery, recover
from .vector_blocks import measure_vectors, recover_vectors

__all__ = [
    "DESIGN_METHODS",
    "RECOVERY_METHODS",
    "LmmseModel",
    "Mixture",
    "Recovery",
    "covariance_messages",
    "design_measurements",
    "fit_lmmse",
    "learn_lmmse",
    "lmmse",
    "lmmse_estimator",
    "lmmse_from_covariances",
    "lmmse_from_sensors",
    "measure_vectors",
    "measurement_error",
    "recover",
    "recover_vectors",
]
