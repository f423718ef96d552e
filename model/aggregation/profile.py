"""The opinions that a pooling rule is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.voting import tally, tally_ranges
from elicit_weigh.model.extra import extra_defaults


@dataclass
class Profile:
    """Arrays broadcast to (question, scheme, opinion), and each scheme's weights sum to 1.

    There is one opinion per expert, even for an expert of weight 0.
    """

    lower: Floats
    upper: Floats
    weights: Floats
    bins: Bins | None = None
    evidence: Floats | float = 1.0  # the panel's total log-odds
    lots: Floats | None = None  # in a simulation, a uniform draw per question that settles ties
    factor: Floats | float = 1.0  # how far to extremise, by (question, scheme)
    extra: Mapping[str, float] = field(default_factory=extra_defaults)  # users' parameters

    @property
    def shape(self) -> tuple[int, ...]:
        """How many questions and schemes there are."""
        return np.broadcast_shapes(self.lower.shape, self.weights.shape)[:2]

    def mean(self, values: Floats) -> Floats:
        """The weighted mean over the opinions."""
        mean: Floats = (values * self.weights).sum(axis=-1)
        return mean

    def least(self, values: Floats) -> Floats:
        """The smallest value among the opinions that have any weight."""
        least: Floats = np.where(self.weights > 0, values, np.inf).min(axis=-1)
        return least

    def most(self, values: Floats) -> Floats:
        """The largest value among the opinions that have any weight."""
        return -self.least(-values)

    def merged(self) -> "Profile":
        """The same profile, perhaps with equal opinions as one, which is quicker to pool."""
        return self

    def ballot(self) -> tuple[Bins, Ints, Floats]:
        """The bins, which of them are listed, and the weight on each.

        A range spreads its vote evenly over the bins that it covers. That takes memory by the
        question and bin, so pool very many questions a part at a time.
        """
        if self.bins is None:
            raise ValueError("this rule counts votes, so it needs n_bins")
        first, last = self.bins.covered(self.lower, self.upper)
        totals = tally_ranges(first, last, self.weights, len(self.bins))
        return self.bins, np.arange(len(self.bins))[None, None], totals


class VoteProfile(Profile):
    """A profile whose opinions are votes for bins. One serves for as long as its weights do.

    Set `votes`, by (question, expert), before each pooling. The weights are (question, scheme,
    expert) and the competencies (question, expert), with one row if all questions share them.
    """

    votes: Ints
    bins: Bins

    def __init__(self, bins: Bins, weights: Floats, competencies: Floats) -> None:
        self.bins, self.shares, self.competencies = bins, weights, competencies
        self.extra = extra_defaults()
        # On this grid every sum of votes is exact. So a mean does not depend on the order of
        # addition, which varies with the number of questions, and unanimity survives.
        self._grid = np.ceil(weights * 2.0**42)
        self._totals = self._grid.sum(axis=-1)

    @property
    def lower(self) -> Floats:  # type: ignore[override]
        return self.bins.span(self.votes[:, None])[0]

    @property
    def upper(self) -> Floats:  # type: ignore[override]
        return self.bins.span(self.votes[:, None])[1]

    @property
    def weights(self) -> Floats:  # type: ignore[override]
        return np.broadcast_to(self.shares, (*self.shape, self.votes.shape[1]))

    @cached_property
    def evidence(self) -> Floats:  # type: ignore[override]
        total: Floats = log_odds(self.competencies, len(self.bins)).sum(axis=-1)
        return total[:, None, None]

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.votes), self.shares.shape[1]

    def mean_vote(self) -> Floats:
        """Σ λᵢ × voteᵢ, by (question, scheme)."""
        votes = self.votes.astype(float)
        sums = votes.dot(self._grid[0].T) if len(self._grid) == 1 else np.matvec(self._grid, votes)
        means: Floats = sums / self._totals
        return means

    def merged(self) -> Profile:
        bins, listed, totals = self.ballot()
        return Profile(*bins.span(listed), totals, bins)

    def ballot(self) -> tuple[Bins, Ints, Floats]:
        return self.bins, *tally(self.votes, self.shares, len(self.bins))
