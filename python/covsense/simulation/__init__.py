# SPDX-License-Identifier: GPL-3.0-or-later
"""Generated signals, for trying the module and planning with it when no radio is at hand."""

from .scenes import SCENES, scene
from .signals import cheap_receiver, emission, noise

__all__ = ["SCENES", "cheap_receiver", "emission", "noise", "scene"]
