"""Counting votes.

Votes are (question, expert) arrays of bins. Weights are (question, scheme, expert), with one row
if all questions share them. A tally lists bins, with (question, scheme, bin) totals of weight.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from elicit_weigh.agents.arrays import TIE, Bools, Floats, Ints
from elicit_weigh.model.checks import check_bins, check_numbers, check_weights, refusal


def plurality_winners(votes: ArrayLike, n_bins: int, weights: ArrayLike | None = None) -> list[int]:
    """The bin with the most weight, or all that tie for it.

    >>> plurality_winners([2, 1, 2], 4), plurality_winners([2, 1, 2], 4, weights=[1, 2, 1])
    ([2], [1, 2])
    """
    last = check_bins(n_bins) - 1
    allowed = f"a list of bins from 0 to {last}"
    ballots = check_numbers("votes", votes, allowed, last)
    if ballots.ndim != 1 or not ballots.size or (ballots % 1).any():
        raise ValueError(refusal("votes", allowed, votes))
    voices = check_weights(weights, len(ballots))
    bins, totals = tally(ballots.astype(int)[None], voices[None] / voices.sum(), last + 1)
    return sorted(bins[heaviest(totals)].tolist())


def tally(votes: Ints, weights: Floats, n_bins: int) -> tuple[Ints, Floats]:
    """Add up the weight behind each bin, and return the bins with their totals.

    Where experts are far fewer than bins, only the bins voted for are listed, a repeat with
    total 0, so that the cost follows the votes.
    """
    n_questions, n_experts = votes.shape
    questions = np.arange(n_questions)[:, None]
    slots: Ints
    if 2 * n_experts < n_bins:
        spokesperson = np.empty((n_questions, n_bins), np.int16)
        spokesperson[questions, votes] = np.arange(n_experts)
        bins, slots = votes[:, None], spokesperson[questions, votes]
    else:
        bins, slots = np.arange(n_bins)[None, None], votes
    size = bins.shape[-1]
    places = (slots + size * questions).ravel()
    totals = np.empty((n_questions, weights.shape[-2], size))
    voices = np.empty(votes.shape)
    for scheme in range(weights.shape[-2]):
        voices[:] = weights[..., scheme, :]
        sums = np.bincount(places, voices.ravel(), n_questions * size)
        totals[:, scheme] = sums.reshape(n_questions, size)
    return bins, totals


def tally_ranges(first: Ints, last: Ints, weights: Floats, n_bins: int) -> Floats:
    """Each bin's total, where a vote is spread evenly from its first bin to its last."""
    first, last, shares = np.broadcast_arrays(first, last, weights / (last - first + 1))
    questions, schemes, _ = shares.shape
    size = questions * schemes * (n_bins + 1)
    rows = np.arange(0, size, n_bins + 1).reshape(questions, schemes, 1)
    # A share starts at its first bin and stops after its last; a running sum fills in between.
    starts = np.bincount((rows + first).ravel(), shares.ravel(), size)
    stops = np.bincount((rows + last + 1).ravel(), shares.ravel(), size)
    return (starts - stops).reshape(questions, schemes, -1).cumsum(axis=-1)[..., :-1].clip(0)


def heaviest(totals: Floats) -> Bools:
    """Which bins win or tie, given totals that sum to 1."""
    winners: Bools = totals >= totals.max(axis=-1, keepdims=True) - TIE
    return winners


def winner_by_lot(listed: Ints, totals: Floats, lots: Floats) -> Ints:
    """The heaviest bin. Each question's lot, from 0 to 1, chooses evenly among tied bins."""
    winners_so_far = heaviest(totals).cumsum(axis=-1, dtype=np.int16)
    passed_over = lots[:, None, None] * winners_so_far[..., -1:]
    winners: Ints = first_where(winners_so_far > passed_over, listed)
    return winners


def first_where(condition: Bools, values: Floats | Ints) -> Any:
    """For each (question, scheme), the first value along the last axis that meets a condition."""
    questions, schemes, _ = values.shape
    return values[np.arange(questions)[:, None], np.arange(schemes), condition.argmax(axis=-1)]
