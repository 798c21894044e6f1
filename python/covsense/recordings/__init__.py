# SPDX-License-Identifier: GPL-3.0-or-later
"""Reading captures from files: SigMF, WAV, NumPy and raw samples."""

from .reader import FORMATS, read_recording
from .recording import Recording, Segment

__all__ = ["FORMATS", "Recording", "Segment", "read_recording"]
