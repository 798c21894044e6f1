# SPDX-License-Identifier: GPL-3.0-or-later
"""Spectrum sensing from covariance matrices and higher-order statistics."""
