"""Error models: how experts come to their private votes.

There are m bins, and expert i votes for the true one with probability pᵢ. An error model takes
the panel, the true bins as a (question, 1) column and a random generator. It returns the votes as
a (question, expert) array.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.entries import keeps, many_at_once, takes_many
from elicit_weigh.agents.votes import check_votes

if TYPE_CHECKING:
    from elicit_weigh.agents.panel import Panel

ErrorModel = Callable[["Panel", Ints, np.random.Generator], Ints]


@many_at_once
@keeps("independence", "uniform_errors")
def uniform(panel: Panel, true_bins: Ints, rng: np.random.Generator) -> Ints:
    """Every wrong bin is equally likely."""
    m = panel.n_bins
    luck = _draw_luck(panel, len(true_bins), rng)
    # Walk 1 to m bins up from the truth, round the end: a full lap is the right answer.
    votes = np.minimum(luck, m - 1, out=luck).astype(np.uint16)
    votes += (true_bins + 1).astype(np.uint16)
    # Unsigned subtraction wraps, so this is `votes % m` at a tenth of the cost.
    return np.minimum(votes, votes - m).view(np.int16)


@many_at_once
@keeps("independence")
def near(panel: Panel, true_bins: Ints, rng: np.random.Generator) -> Ints:
    """A wrong bin at distance d has odds exp(−d/scale)."""
    m, scale = panel.n_bins, panel.error_scale
    luck = _draw_luck(panel, len(true_bins), rng)
    luck /= m - 1
    with np.errstate(divide="ignore", over="ignore"):
        below = -np.expm1(-true_bins / scale)
        above = -np.expm1((true_bins + 1 - m) / scale)
        # Invert the geometric distribution on the side of the truth where the luck falls.
        place = np.minimum(luck, 1) * (below + above) - below
        distance = np.minimum(1 - scale * np.log1p(-np.minimum(np.abs(place), 1)), m)
    offsets = np.copysign(distance, place).astype(np.int16) * (luck < 1)
    votes: Ints = np.clip(true_bins.astype(np.int16) + offsets, 0, m - 1)
    return votes


ERRORS: dict[str, ErrorModel] = {"uniform": uniform, "near": near}


def private_votes(panel: Panel, true_bins: Ints, rng: np.random.Generator) -> Ints:
    """Everyone's votes under the panel's error model."""
    errors, source = ERRORS[panel.errors], f"the error model {panel.errors}"

    def votes_on(column: Ints) -> Ints:
        shape = len(column), len(panel.competencies)
        return check_votes(errors(panel, column, rng), shape, panel.n_bins, source)

    column = true_bins[:, None].copy()
    return (
        votes_on(column) if takes_many(errors) else np.vstack([votes_on(c[None]) for c in column])
    )


def apparent_bins(
    true_bins: Ints, misleading: float, n_bins: int, rng: np.random.Generator
) -> Ints:
    """Where each question's evidence points: with chance `misleading`, to a decoy."""
    misled, choice = rng.random((len(true_bins), 2)).T
    decoys = (true_bins + 1 + (choice * (n_bins - 1)).astype(int)) % n_bins
    return np.where(misled < misleading, decoys, true_bins)


def luck_factors(competencies: Floats, n_bins: int) -> Floats:
    """What stretches a 32-bit random number so that it reaches m − 1 with probability p."""
    return (n_bins - 1) / 2**32 / np.maximum(1 - competencies, 1e-100)


def _draw_luck(panel: Panel, questions: int, rng: np.random.Generator) -> Floats:
    """One number per vote. From m − 1 up it means right; below, it also picks the wrong bin."""
    n_experts = len(panel.competencies)
    # Random numbers are the main cost of a vote, so each 64 bits serve two experts.
    bits = rng.bit_generator.random_raw((questions, (n_experts + 1) // 2)).view(np.uint32)
    bits |= 1  # never 0, which would make a perfect expert wrong
    luck = bits[:, :n_experts].astype(float)
    luck *= panel.luck_factors
    return luck
