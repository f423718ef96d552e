"""Extremising: pushing a pool away from ½ by multiplying its log-odds."""

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.aggregation.bins import Bins, Interval
from elicit_weigh.model.aggregation.scoring import interval_divergence

NEAREST = 1e-9  # stretching stops this far from 0 and 1, which rounding would otherwise reach
FACTORS = 2 ** (np.arange(-6, 34) / 6)  # from ½ to 45, with 1 among them
LEARNING_QUESTIONS = 500  # after these, the factor is settled
RECALLED = 50
CAUTION = 4  # a factor other than 1 must save this many questions' worth of KL


def stretch(probabilities: Floats, factor: Floats | float) -> Floats:
    """Multiply the log-odds by a factor. Only 0 and 1 give 0 and 1.

    >>> stretch(np.array([0, 0.25, 0.5, 0.75]), 2).round(3).tolist()
    [0.0, 0.1, 0.5, 0.9]
    """
    certain = (probabilities == 0) | (probabilities == 1)
    with np.errstate(divide="ignore", over="ignore"):  # SciPy's expit would slow every start
        stretched = 1 / (1 + ((1 - probabilities) / probabilities) ** factor)
    least, most = np.minimum(probabilities, NEAREST), np.maximum(probabilities, 1 - NEAREST)
    return np.where(certain, probabilities, np.minimum(np.maximum(stretched, least), most))


def extremise(pooled: Interval, factor: Floats | float) -> Interval:
    """Keep a pool's width w, and stretch its place lower/(1 − w) in the room that is left."""
    lower, upper = pooled
    room = lower + (1 - upper)
    place = lower / np.where(room > 0, room, 1)
    moved = stretch(place, factor)
    # A pool that stays put keeps its very ends, which a truth on a bin's edge can tell.
    stays = (factor == 1) | (moved == place)
    return np.where(stays, lower, moved * room), np.where(stays, upper, 1 - (1 - moved) * room)


class Extremiser:
    """Learns each scheme's factor: the one that would have scored best on the earlier questions."""

    def __init__(self, bins: Bins) -> None:
        self._bins, self._asked = bins, 0
        self._totals: Floats | float = 0.0  # the KL so far, by (scheme, factor)
        self._settled: Floats | float = 1.0

    def factors(self, pools: Floats, right_bins: Ints) -> Floats:
        """The factors for linear (end, question, scheme) pools, which it then learns from."""
        factors = np.empty(pools[0].shape)
        learning = min(max(LEARNING_QUESTIONS - self._asked, 0), len(factors))
        if learning:
            factors[:learning] = self._learn(pools[:, :learning], right_bins[:learning])
        factors[learning:] = self._settled
        return factors

    def keep_learning(self) -> None:
        """The panel has changed, so what was learned counts as only a few questions."""
        if self._asked > RECALLED:
            self._totals, self._asked = self._totals * RECALLED / self._asked, RECALLED

    def _learn(self, pools: Floats, right_bins: Ints) -> Floats:
        tried = np.array(extremise((pools[0][..., None], pools[1][..., None]), FACTORS))
        kl = interval_divergence(np.array(self._bins.span(right_bins))[..., None, None], tried)
        kl[np.isinf(kl)] = 0  # such a pool is infinitely wrong under every factor
        # Row k holds what is known before question k, and the last row what is known after all.
        totals = np.concatenate([np.zeros_like(kl[:1]) + self._totals, kl]).cumsum(axis=0)
        asked = self._asked + np.arange(len(totals))[:, None]
        plain = totals[..., FACTORS == 1][..., 0]
        worth_it = (plain - totals.min(axis=-1)) * asked > CAUTION * plain
        factors = np.where(worth_it, FACTORS[totals.argmin(axis=-1)], 1)
        self._totals, self._settled, self._asked = totals[-1], factors[-1], self._asked + len(kl)
        return factors[:-1]
