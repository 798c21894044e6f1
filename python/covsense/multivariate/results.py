# SPDX-License-Identifier: GPL-3.0-or-later
"""The result that the hypothesis tests share."""

from typing import NamedTuple


class Significance(NamedTuple):
    """A statistic, and the probability of one at least as extreme under the null hypothesis."""

    statistic: float
    pvalue: float
