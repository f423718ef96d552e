"""Scoring pools against the truth, for simulations and real answers alike.

Pools are arrays whose first axis is (lower, upper) and whose last is the question.
"""

from typing import Any, NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import Bools, Floats
from elicit_weigh.model.aggregation.bins import Bins, contains
from elicit_weigh.model.aggregation.divergence import interval_divergence


class Scores(NamedTuple):
    kl: Floats  # from the true bin; it may be infinite
    hit: Bools  # whether the pool contains the truth


def score(pools: Floats, truths: Floats, bins: Bins) -> Scores:
    """Score (end, scheme, question) pools.

    >>> kl, hit = score(np.array([[[0.2]], [[0.3]]]), np.array([0.62]), Bins(10))
    >>> round(kl.item(), 2), hit.item()
    (0.36, False)
    """
    true_bins = np.array(bins.span(bins.locate(truths)))
    kl = interval_divergence(true_bins[:, None], pools)
    return Scores(kl, contains((pools[0], pools[1]), truths))


def distance(pools: Floats, truths: Floats, bins: Bins) -> Floats:
    """From each pool's midpoint to the true bin's. Unlike KL, it is always finite."""
    true_lower, true_upper = bins.span(bins.locate(truths))
    gaps: Floats = np.abs(pools[0] + pools[1] - (true_lower + true_upper)) / 2
    return gaps


def measures(pools: Floats, truths: Floats, bins: Bins, scores: Scores) -> dict[str, Any]:
    """All that schemes are compared on, by (scheme, question). Means take the finite values."""
    infinite = np.isinf(scores.kl)
    return {
        "mean_kl": scores.kl,
        "infinite_share": infinite,
        "hit_rate": scores.hit,
        "mean_distance": distance(pools, truths, bins),
        "pool_width": (pools[1] - pools[0]) * len(bins),
        "shared_kl": np.where(infinite.any(axis=0), np.nan, scores.kl),
    }
