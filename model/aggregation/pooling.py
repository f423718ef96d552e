"""Pooling rules: from many weighted intervals to one.

Opinion i is the interval [aᵢ, bᵢ] and has the weight λᵢ. A rule takes a `Profile`, whose arrays
are (question, scheme, opinion), and returns the pool's two ends as (question, scheme) arrays.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import TIE, Floats, extremes
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.model import checks
from elicit_weigh.model.aggregation.bins import Bins, Interval
from elicit_weigh.model.aggregation.extremising import extremise
from elicit_weigh.model.aggregation.profile import Profile, VoteProfile
from elicit_weigh.model.aggregation.voting import first_where, heaviest, winner_by_lot

# Floats are far denser near 0 than near 1. So that neither end is favoured, a pool that comes
# this close to either has reached it.
ROUNDING = 1e-12


def linear(profile: Profile) -> Interval:
    """The weighted average of the votes.

    It is the talk's rule: [Σ λᵢaᵢ, Σ λᵢbᵢ].

    >>> pool([(0.25, 0.5), (0.5, 0.75)], [1, 3], "linear")
    (0.4375, 0.6875)
    """
    if isinstance(profile, VoteProfile):  # bins are equally wide, so one mean gives both ends
        return profile.bins.span(profile.mean_vote())

    def mean(ends: Floats) -> Floats:
        # Clipping only undoes rounding, which would spoil a unanimous answer.
        return profile.mean(ends).clip(profile.least(ends), profile.most(ends))

    return mean(profile.lower), mean(profile.upper)


def plurality(profile: Profile) -> Interval:
    """The bin with the most weight wins.

    A simulation draws a tie by lot; elsewhere it is spanned.

    >>> pool([(0.1, 0.2), (0.1, 0.2), (0.8, 0.9)], rule="plurality", n_bins=10)
    (0.1, 0.2)
    >>> pool([(0.1, 0.2), (0.8, 0.9)], rule="plurality", n_bins=10)
    (0.1, 0.9)
    """
    bins, listed, totals = profile.ballot()
    if profile.lots is not None:
        return bins.span(winner_by_lot(listed, totals, profile.lots))
    winners = heaviest(totals)
    lower, upper = bins.span(listed)
    return np.where(winners, lower, 1).min(axis=-1), np.where(winners, upper, 0).max(axis=-1)


def median(profile: Profile) -> Interval:
    """The middle vote, with half the weight on each side.

    >>> pool([(0.1, 0.2), (0.4, 0.5), (0.8, 0.9)], rule="median")
    (0.4, 0.5)
    """
    profile = profile.merged()
    weights = profile.weights
    return weighted_median(profile.lower, weights), weighted_median(profile.upper, weights)


def geometric(profile: Profile) -> Interval:
    """An average of the odds, in which extreme votes pull harder.

    It takes the mean log-odds of the midpoints and the mean width, and stays within the opinions.

    >>> np.round(pool([(0.5, 0.5), (0.9, 0.9)], rule="geometric"), 3).tolist()  # odds √(1 × 9)
    [0.75, 0.75]
    """
    profile = profile.merged()
    # Only the points 0 and 1 are moved: opposed certainties would have no mean.
    midpoints = np.clip((profile.lower + profile.upper) / 2, 2.0**-53, 1 - 2.0**-53)
    mean_log_odds = profile.mean(np.log(midpoints / (1 - midpoints)))
    centre = 1 / (1 + np.exp(-mean_log_odds))
    width = profile.mean(profile.upper - profile.lower)
    least, most = hull(profile)
    lower = np.clip(centre - width / 2, least, most - width)
    # Logarithms do not round-trip, and a unanimous answer must survive.
    unanimous = most - least <= width * (1 + TIE)
    return np.where(unanimous, least, lower), np.where(unanimous, most, lower + width)


def hull(profile: Profile) -> Interval:
    """The whole range from the lowest vote to the highest, among those with any weight.

    >>> pool([(0.1, 0.2), (0.4, 0.5), (0.8, 0.9)], [1, 1, 0], "hull")
    (0.1, 0.5)
    """
    profile = profile.merged()
    return profile.least(profile.lower), profile.most(profile.upper)


def posterior(profile: Profile) -> Interval:
    """An average that favours the bins that the votes make most likely.

    It is the mean bin, where a bin's odds are exp(the evidence of the votes for it).

    >>> np.round(pool([(0.5, 1)], rule="posterior", n_bins=2, competencies=[0.8]), 3).tolist()
    [0.4, 0.9]
    """
    bins, listed, totals = profile.ballot()
    last = len(bins) - 1
    evidence = np.minimum(profile.evidence, 1e300)  # a perfect expert's is infinite
    top = totals.max(axis=-1, keepdims=True)
    odds = np.exp(evidence * np.where(heaviest(totals), 0, totals - top))

    # Every bin, listed or not, has the odds of a bin with no votes; the listed ones add to that.
    no_votes = np.exp(-evidence * top)
    added = odds - no_votes
    shared = no_votes[..., 0] * len(bins)
    mean_bin = ((added * listed).sum(axis=-1) + shared * last / 2) / (added.sum(axis=-1) + shared)
    return bins.span(mean_bin.clip(0, last))


def extremised(profile: Profile) -> Interval:
    """The average, pushed away from 50%.

    The linear pool's log-odds are multiplied by the profile's factor.

    >>> np.round(pool([(0.75, 0.75)], rule="extremised", factor=2), 3).tolist()  # odds 3²
    [0.9, 0.9]
    """
    return extremise(linear(profile), profile.factor)


RULES: dict[str, Callable[[Profile], Interval]] = {
    "linear": linear,
    "plurality": plurality,
    "median": median,
    "geometric": geometric,
    "hull": hull,
    "posterior": posterior,
    "extremised": extremised,
}


def apply_rule(name: str, profile: Profile) -> Floats:
    """A rule's pools, as (end, question, scheme)."""
    returned, ends = RULES[name](profile), np.empty((2, *profile.shape))
    try:
        lower, upper = ends[0], ends[1] = returned
    except (TypeError, ValueError):
        lower = upper = np.empty(0)
    if not np.ndim(lower) == np.ndim(upper) == 2:
        raise ValueError(
            f"the rule {name} must return (lower, upper), each with a value per question and "
            "scheme: combine the opinions with axis=-1"
        )
    (least, most), (narrowest, _) = extremes(ends), extremes(ends[1] - ends[0])
    if least > ROUNDING and most < 1 - ROUNDING and narrowest >= 0:
        return ends  # as nearly always; what follows would cost a fifth of a step
    ends[np.abs(ends) < ROUNDING] = 0
    ends[np.abs(ends - 1) < ROUNDING] = 1
    sound = (ends[0] >= 0) & (ends[0] <= ends[1] + ROUNDING) & (ends[1] <= 1)
    if not sound.all():
        raise ValueError(
            f"the rule {name} must return ends with 0 ≤ lower ≤ upper ≤ 1, "
            f"not {ends[0][~sound][0]:g} and {ends[1][~sound][0]:g}"
        )
    return ends


def pool(
    intervals: ArrayLike,
    weights: ArrayLike | None = None,
    rule: str = "linear",
    n_bins: int | None = None,
    competencies: ArrayLike | None = None,
    factor: float = 1,
) -> tuple[float, float]:
    """Pool one (lower, upper) interval per expert. Weights need not sum to 1.

    `plurality` and `posterior` need `n_bins`. `posterior` scales the weights to the total log-odds
    of `competencies`; without those it takes the weights, as given, for the log-odds. `factor` is
    for `extremised`.
    """
    ends = checks.check_intervals("intervals", intervals)
    if ends.ndim != 2 or not len(ends):
        raise ValueError("intervals must be a list with one (lower, upper) pair per expert")
    voices = checks.check_weights(weights, len(ends))
    bins = None if n_bins is None else Bins(n_bins)
    evidence = voices.sum()
    if competencies is not None and bins is not None:
        evidence = log_odds(checks.check_competencies(competencies), len(bins)).sum()
    profile = Profile(
        lower=ends[None, None, :, 0],
        upper=ends[None, None, :, 1],
        weights=voices[None, None] / voices.sum(),
        bins=bins,
        evidence=evidence,
        factor=checks.check_numbers("factor", factor, "from 0 to 1,000", 1000),
    )
    lower, upper = apply_rule(checks.check_name("rule", rule, RULES), profile)
    return lower.item(), upper.item()


def weighted_median(values: Floats, weights: Floats) -> Floats:
    """The weighted median; at an exact half, the mean of the two middle values."""
    if (values[..., 1:] < values[..., :-1]).any():
        order = values.argsort(axis=-1)
        values = np.take_along_axis(values, order, axis=-1)
        weights = np.take_along_axis(weights, order, axis=-1)
    running = weights.cumsum(axis=-1)
    half = running[..., -1:] / 2
    low, high = first_where(running > half - TIE, values), first_where(running > half + TIE, values)
    middle: Floats = (low + high) / 2
    return middle
