# SPDX-License-Identifier: GPL-3.0-or-later
"""Multivariate statistics of complex or real data, shaped (channels, snapshots).

The p-values are exact for independent Gaussian snapshots, circular if they are complex.
"""

from .correlation import CanonicalCorrelations, canonical_correlations
from .covariances import equal_covariances, roy_root
from .divergence import Discriminant, Divergence, j_divergence, linear_discriminant
from .means import hotelling_t2, roy_root_of_means, wilks_lambda
from .results import Significance
from .transforms import (
    EffectiveRank,
    PrincipalComponents,
    Whitened,
    effective_rank,
    mahalanobis_transform,
    principal_components,
)

__all__ = [
    "CanonicalCorrelations",
    "Discriminant",
    "Divergence",
    "EffectiveRank",
    "PrincipalComponents",
    "Significance",
    "Whitened",
    "canonical_correlations",
    "effective_rank",
    "equal_covariances",
    "hotelling_t2",
    "j_divergence",
    "linear_discriminant",
    "mahalanobis_transform",
    "principal_components",
    "roy_root",
    "roy_root_of_means",
    "wilks_lambda",
]
