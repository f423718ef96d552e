"""Scoring pools against the truth: hits, distance, and Kullback–Leibler divergence in nats.

KL is infinite where a belief rules out what the truth allows. Arrays of pools have (lower, upper)
on their first axis and the question on their last.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import Bools, Floats
from elicit_weigh.model.aggregation.bins import Bins, contains, plain
from elicit_weigh.model.checks import check_intervals, check_probabilities


def score(pools: Floats, truths: Floats, bins: Bins) -> tuple[Floats, Bools]:
    """For (end, scheme, question) pools: the KL from the true bin, and whether they hit.

    >>> kl, hit = score(np.array([[[0.2]], [[0.3]]]), np.array([0.62]), Bins(10))
    >>> round(kl.item(), 2), hit.item()
    (0.36, False)
    """
    true_bins = np.array(bins.span(bins.locate(truths)))
    kl = interval_divergence(true_bins[:, None], pools)
    return kl, contains((pools[0], pools[1]), truths)


def distance(pools: Floats, truths: Floats, bins: Bins) -> Floats:
    """From each pool's midpoint to the true bin's. Unlike KL, it is always finite."""
    true_lower, true_upper = bins.span(bins.locate(truths))
    gaps: Floats = np.abs(pools[0] + pools[1] - (true_lower + true_upper)) / 2
    return gaps


def kl(truth: ArrayLike, belief: ArrayLike) -> Any:
    """D(p ‖ q) = Σ p ln(p/q) for discrete distributions.

    >>> round(kl([0.3, 0.7], [0.5, 0.5]), 5)
    0.08228
    """
    p, q = check_probabilities("truth", truth), check_probabilities("belief", belief)
    if p.shape[-1:] != q.shape[-1:] or not all(np.allclose(d.sum(axis=-1), 1) for d in (p, q)):
        raise ValueError("truth and belief must list the same outcomes and each sum to 1")
    return plain(_terms(p, q).sum(axis=-1))


def imprecise_kl_parts(truth: ArrayLike, pooled: ArrayLike) -> tuple[Any, Any]:
    """The divergence of the lower and of the upper probabilities. Either may be negative.

    For truth [a, b] and pool [c, d] they are a ln(a/c) + (1−b) ln((1−b)/(1−d)) and
    b ln(b/d) + (1−a) ln((1−a)/(1−c)).
    """
    lower, upper = _parts(*_ends_first(truth, pooled))
    return plain(lower), plain(upper)


def imprecise_kl(truth: ArrayLike, pooled: ArrayLike) -> Any:
    """The mean of the two parts, which is never negative.

    >>> round(imprecise_kl((0.6, 0.7), (0.2, 0.3)), 5)
    0.36041
    """
    return plain(interval_divergence(*_ends_first(truth, pooled)))


def interval_divergence(truth: Floats, pooled: Floats) -> Floats:
    """`imprecise_kl` without the checks, on arrays whose first axis is (lower, upper)."""
    parts = _parts(truth, pooled)
    mean: Floats = np.maximum((parts[0] + parts[1]) / 2, 0.0)  # rounding can dip below 0
    return mean


def _parts(truth: Floats, pooled: Floats) -> Floats:
    # The complement of [a, b] is [1 − b, 1 − a], so its ends come in reverse.
    parts = _terms(truth, pooled)
    parts += _terms(1.0 - truth, 1.0 - pooled)[::-1]
    return parts


def _terms(p: Floats, q: Floats) -> Floats:
    """p ln(p/q), and 0 where p is 0: SciPy's rel_entr, at a third of its cost."""
    vanishing = 1.0 * (p == 0)  # adding 1 there keeps the logarithm finite, and p makes it 0
    terms: Floats = q + vanishing
    with np.errstate(divide="ignore", over="ignore"):
        np.log(np.divide(p + vanishing, terms, out=terms), out=terms)
    terms *= p
    return terms


def _ends_first(truth: ArrayLike, pooled: ArrayLike) -> list[Floats]:
    both = np.broadcast_arrays(check_intervals("truth", truth), check_intervals("pooled", pooled))
    return [np.moveaxis(intervals, -1, 0) for intervals in both]
