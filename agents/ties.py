"""Who listens to whom, in the array form that the influence rules need."""

from functools import cached_property

import numpy as np
from scipy import sparse

from elicit_weigh.agents.arrays import Floats, Ints


class Ties:
    """`attention[i, j]` is how much expert i listens to expert j."""

    def __init__(self, attention: "sparse.csr_array[np.float64]") -> None:
        self.attention = attention
        self.first_tie = attention.indptr.astype(np.intp)
        self.speakers = attention.indices.astype(np.intp)
        self.degrees = np.diff(self.first_tie)
        self.listeners = np.repeat(np.arange(len(self.degrees)), self.degrees)
        self.weighted = bool((attention.data != attention.data[:1]).any())

    def neighbours(self, expert: int) -> Ints:
        """The experts that one expert listens to."""
        return self.speakers[self.first_tie[expert] : self.first_tie[expert + 1]]

    def within(self, earshot: float, beliefs: Floats | Ints) -> "Ties":
        """The ties between those whose beliefs are that close. Questions stand end to end."""
        gaps = np.abs(beliefs.take(self.listeners, axis=1) - beliefs.take(self.speakers, axis=1))
        question, tie = np.nonzero(gaps <= earshot)
        start, size = question * beliefs.shape[1], beliefs.size
        first_tie = (start + self.listeners[tie]).searchsorted(np.arange(size + 1))
        close = self.attention.data[tie], start + self.speakers[tie], first_tie
        return Ties(sparse.csr_array(close, shape=(size, size)))

    @cached_property
    def shares(self) -> "sparse.csr_array[np.float64]":
        """Attention as a share of each listener's total."""
        shares = self.attention.copy()
        shares.data /= self.attention.sum(axis=1)[self.listeners]
        return shares

    @cached_property
    def with_self(self) -> "sparse.csr_array[np.float64]":
        """Attention with a voice for oneself: 1, unless a self-loop says how much."""
        missing = sparse.diags_array(1.0 * (self.attention.diagonal() == 0))
        return sparse.csr_array(self.attention + missing)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Each pair of different experts with a tie in either direction, once."""
        either_way = sparse.triu(self.attention + self.attention.T, k=1, format="coo")
        return either_way.row.astype(np.intp), either_way.col.astype(np.intp)

    @cached_property
    def _running_shares(self) -> Floats:
        return np.cumsum(self.shares.data)

    def pick(self, listeners: Ints, draws: Floats) -> Ints:
        """A neighbour for each listener, chosen in proportion to attention by a uniform draw."""
        first = self.first_tie[listeners]
        degrees = self.degrees[listeners]
        if self.weighted:
            start = self._running_shares[first] - self.shares.data[first]
            place = np.searchsorted(self._running_shares, start + draws, side="right") - first
            place = np.clip(place, 0, degrees - 1)  # the running sum carries rounding error
        else:
            place = (draws * degrees).astype(np.intp)
        return self.speakers[first + place]
