"""Votes, beliefs and positions, and the checks on those that an entry returns.

A vote is a bin, counted from 0. A belief is a probability. The arrays hold both as positions,
counted in bins: position k is bin k's midpoint, the probability (k + ½)/m.
"""

from numbers import Real
from typing import Any

import numpy as np

from elicit_weigh.agents.arrays import TIE, Floats, Ints, extremes


class Belief(float):
    """A probability, marked as one so that it is never taken for a bin."""


def nearest_votes(positions: Floats | float, old_votes: Ints) -> Ints:
    """A position on the edge of two bins leans to the old vote, so neither end is favoured."""
    votes: Ints = np.rint(positions + TIE * np.sign(old_votes - positions)).astype(np.int16)
    return votes


def position_of(answer: Any, expert: Any, member: str) -> float:
    """The position of a vote or a `Belief` that an expert returns or is given."""
    m = expert.panel.n_bins
    if type(answer) is int and 0 <= answer < m:
        return answer
    source = f"{type(expert).__name__}.{member}"
    if member in ("observe", "revise"):
        source = f"what {source}() returns"
    if isinstance(answer, Belief) and member in ("revise", "belief"):
        if not 0 <= answer <= 1:
            raise ValueError(f"{source} must be a Belief from 0 to 1, not {answer}")
        return float(answer * m - 0.5)
    if not isinstance(answer, Real) or not 0 <= float(answer) < m or answer % 1:
        cure = ": for a probability, return Belief(probability)" if member == "revise" else ""
        raise ValueError(f"{source} must be a bin from 0 to {m - 1}, not {answer!r}{cure}")
    return float(answer)


def check_positions(returned: Any, shape: tuple[int, ...], n_bins: int, source: str) -> Any:
    """A position for every expert on every question."""
    try:
        positions = np.array(returned, ndmin=2, copy=None)
    except ValueError:  # rows of unequal lengths
        positions = np.empty(0)
    if positions.shape != shape or positions.dtype.kind not in "biuf":
        raise ValueError(f"{source} must return a bin for each question and expert")
    for extreme in extremes(positions):
        if not -0.5 <= extreme <= n_bins - 0.5:
            raise ValueError(f"{source} must return bins from 0 to {n_bins - 1}, not {extreme:g}")
    return positions


def check_votes(returned: Any, shape: tuple[int, ...], n_bins: int, source: str) -> Ints:
    """The same, in whole bins."""
    votes = check_positions(returned, shape, n_bins, source)
    if votes.dtype.kind == "f" and (votes % 1).any():
        raise ValueError(f"{source} must return whole bins, not {votes[votes % 1 > 0][0]:g}")
    return np.asarray(votes, np.int16)
