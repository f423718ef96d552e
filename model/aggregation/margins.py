"""Margins that hold the truth as often as they promise: conformal prediction.

A pool's *miss* is the gap from it to the truth, 0 for a hit. After k questions, the margin is the
⌈(k + 1) × coverage⌉-th smallest of their misses, or 1 if there are too few. docs/theory.md has the
proof, which asks only that the next question be like the earlier ones.
"""

import math
from typing import Any

import numpy as np

from elicit_weigh.agents.arrays import TIE, Floats

WINDOW = 1000  # only the latest so many misses count


def misses(lower: Floats, upper: Floats, truths: Floats) -> Floats:
    gaps: Floats = np.maximum(np.maximum(lower - truths, truths - upper), 0)
    return gaps


def margins(misses: Floats, coverage: float, window: int = WINDOW) -> Floats:
    """The margin before each of these misses, and then the one after them all.

    >>> margins(np.array([0.3, 0.1, 0.2, 0.05]), coverage=0.6).tolist()
    [1.0, 1.0, 0.3, 0.3, 0.2]
    """
    from scipy.ndimage import rank_filter  # slow to load

    ranks = np.ceil(np.arange(1, window + 2) * coverage - TIE).clip(1).astype(int)  # for each k
    if ranks[-1] > window:
        return np.ones(len(misses) + 1)
    # SciPy slides a window of one size and rank. Until real misses fill it, stand-ins do: each 0
    # that drops out moves the rank up among the real ones, and the 1s are for too few.
    stand_ins = 1.0 - np.diff(ranks)
    found = rank_filter(np.append(stand_ins, misses), ranks[-1] - 1, window, origin=-(window // 2))
    return np.asarray(found[: len(misses) + 1])


def fewest_misses(coverage: float) -> int:
    """How many it takes to promise that much.

    >>> fewest_misses(0.9), fewest_misses(0.95)
    (9, 19)
    """
    return max(math.ceil(coverage / (1 - coverage) - TIE), 1)


def widened(lower: Any, upper: Any, margin: Any) -> tuple[Any, Any]:
    """One pool or an array of them, with its margin on both sides, within 0 and 1."""
    return np.maximum(lower - margin, 0), np.minimum(upper + margin, 1)


class Margins:
    """Each scheme's margins in a simulation. Each round has its own, since talk moves a pool."""

    def __init__(self, coverage: float, rounds: int) -> None:
        self.coverage, self.rounds, self._steps = coverage, rounds, 0
        self._latest: dict[int, Floats] = {}  # by round: misses as (scheme, question)

    def next(self, pools: Floats, truths: Floats) -> Floats:
        """The margins for the next steps' (end, scheme, step) pools, which it then learns from."""
        missed, found = misses(pools[0], pools[1], truths), np.empty(pools[0].shape)
        for first in range(min(self.rounds, len(truths))):
            round_, steps = (self._steps + first) % self.rounds, slice(first, None, self.rounds)
            earlier = self._latest.get(round_, missed[:, :0])
            known = np.hstack([earlier, missed[:, steps]])
            found[:, steps] = [margins(own, self.coverage)[earlier.shape[1] : -1] for own in known]
            self._latest[round_] = known[:, -WINDOW:].copy()
        self._steps += len(truths)
        return found
