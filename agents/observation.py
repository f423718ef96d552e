"""Error models: how experts come to their private votes.

There are m bins, and expert i votes for the true one with probability pᵢ. An error model takes
the panel, the bins that seem true and a random generator. Those bins are a (question, 1) column, or
(question, expert) if experts have different sources. It returns (question, expert) votes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.entries import check_votes, keeps, many_at_once, takes_many

if TYPE_CHECKING:
    from elicit_weigh.agents.panel import Panel

ErrorModel = Callable[["Panel", Ints, np.random.Generator], Ints]


@many_at_once
@keeps("independence", "uniform_errors")
def uniform(panel: Panel, true_bins: Ints, rng: np.random.Generator) -> Ints:
    """Every wrong bin is as likely as any other."""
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
    """Wrong bins close to the truth are likelier."""
    m, scale = panel.n_bins, panel.error_scale  # at distance d, the odds are exp(−d/scale)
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


def private_votes(panel: Panel, rng: np.random.Generator) -> Ints:
    """Everyone's votes under the panel's error model."""
    errors, source = ERRORS[panel.errors], f"the error model {panel.errors}"

    def votes_on(bins: Ints) -> Ints:
        shape = len(bins), len(panel.competencies)
        return check_votes(errors(panel, bins, rng), shape, panel.n_bins, source)

    seen = panel.evidence.copy()
    if seen.shape[1] > 1:  # experts are dealt in turn among the sources
        seen = seen[:, np.arange(len(panel.competencies)) % seen.shape[1]]
    if takes_many(errors):
        return votes_on(seen)
    return np.vstack([votes_on(row[None]) for row in seen])


def apparent_bins(panel: Panel, true_bins: Ints, rng: np.random.Generator) -> Ints:
    """Where each (question, source) points: with chance `misleading`, to a decoy."""
    m, truths = panel.n_bins, true_bins[:, None]
    misled, choice = np.moveaxis(rng.random((len(truths), panel.sources, 2)), -1, 0)
    decoys = (truths + 1 + (choice * (m - 1)).astype(int)) % m
    return np.where(misled < panel.misleading, decoys, truths)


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
