"""Influence rules: what experts believe after one round of talk.

A rule takes the panel and a (question, expert) array of uniform draws, and returns everyone's new
position at once. Positions are counted in bins: whole numbers are votes, and fractions are
beliefs between two bins' midpoints. An expert acts with chance κ, their own conformity in
`panel.readiness`. Under `average` (DeGroot's rule), they move that share of the way.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from elicit_weigh.agents.arrays import TIE, Floats, Ints
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.agents.entries import check_positions, keeps

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from elicit_weigh.agents.panel import Panel

    Heard = csr_array[np.float64]

Influence = Callable[["Panel", Floats], Floats | Ints]
INFALLIBLE = 1e6  # stands for a perfect expert's infinite log-odds, which sums cannot compare


@keeps("conformity", "locality")
def copy(panel: Panel, draws: Floats) -> Ints:
    """Take one neighbour's vote."""
    places, experts, draws = _swayed(panel, draws)
    votes = panel.votes.flatten()
    row_starts = places - experts
    votes[places] = votes[row_starts + panel.ties.pick(experts, draws)]
    return votes.reshape(panel.votes.shape)


@keeps("conformity", "locality")
def majority(panel: Panel, draws: Floats) -> Ints:
    """Take the most common vote nearby, one's own included."""
    return _local_plurality(panel, draws, np.ones_like(panel.competencies))


@keeps("conformity", "locality")
def trust(panel: Panel, draws: Floats) -> Ints:
    """Take the most common vote nearby, counting reputable neighbours more."""
    voices = np.minimum(log_odds(panel.reputations, panel.n_bins), INFALLIBLE)
    return _local_plurality(panel, draws, voices) if voices.any() else majority(panel, draws)


@keeps("conformity", "locality")
def average(panel: Panel, draws: Floats) -> Floats:
    """Move towards the neighbours' average belief."""
    beliefs = panel.beliefs.astype(float, copy=False)
    heard = (panel.ties.shares @ beliefs.T).T
    moved: Floats = beliefs + panel.readiness * (panel.ties.degrees > 0) * (heard - beliefs)
    return moved


@keeps("conformity", "locality")
def in_turn(panel: Panel, draws: Floats) -> Ints:
    """Speak one by one, and take the most common vote heard so far."""
    turns = (draws * 2**16 % 1).ravel()  # a draw's later digits serve as a fresh draw
    draws = np.where(panel.is_zealot, 1, draws)  # later speakers must hear them unswayed
    places, ties, lots = _hearing(panel, draws, np.ones_like(panel.competencies))
    later = turns[ties.indices] - turns[places].repeat(np.diff(ties.indptr))
    # Others' votes are taken as they change, and one's own from a second copy that does not.
    votes, before = np.tile(panel.votes.ravel(), 2), panel.votes.take(places)
    speakers = ties.indices + draws.size * (later == 0)
    heard = type(ties)((ties.data * (later <= 0), speakers, ties.indptr), (len(places), len(votes)))
    heard.eliminate_zeros()

    # All decide at once, and those who heard a vote that changed decide again, until none does.
    # That ends just where speaking one by one would, and is far quicker.
    unsettled = np.arange(len(places))
    while len(unsettled):
        earlier = votes.copy()
        own = before[unsettled], lots[unsettled]
        votes[places[unsettled]] = _heaviest(heard[unsettled], votes, *own, panel.n_bins)
        unsettled = np.flatnonzero(heard @ (votes != earlier))
    return votes[: draws.size].reshape(draws.shape)


INFLUENCES: dict[str, Influence] = {
    "copy": copy,
    "majority": majority,
    "trust": trust,
    "average": average,
    "in_turn": in_turn,
}


def revised(panel: Panel, rng: np.random.Generator) -> Floats | Ints:
    """Everyone's positions after one more round of the panel's influence rule."""
    draws, source = rng.random(panel.votes.shape), f"the influence rule {panel.influence}"
    positions = INFLUENCES[panel.influence](panel, draws)
    return np.array(check_positions(positions, draws.shape, panel.n_bins, source), order="C")


def _swayed(panel: Panel, draws: Floats) -> tuple[Ints, Ints, Floats]:
    """Who listens this round: their flat places in the votes, who they are, and a fresh draw.

    A draw below the conformity is uniform below it, so it can be stretched and used again.
    """
    readiness = panel.readiness
    places = np.flatnonzero((draws < readiness) & (panel.ties.degrees > 0))
    experts = places % draws.shape[1]
    return places, experts, draws.take(places) / readiness.take(places)


def _local_plurality(panel: Panel, draws: Floats, voices: Floats) -> Ints:
    places, heard, lots = _hearing(panel, draws, voices)
    votes = panel.votes.flatten()
    votes[places] = _heaviest(heard, votes, votes[places], lots, panel.n_bins)
    return votes.reshape(draws.shape)


def _hearing(panel: Panel, draws: Floats, voices: Floats) -> tuple[Ints, Heard, Floats]:
    """The places of the swayed; a row for each, of how loudly they hear each place; and lots."""
    places, experts, lots = _swayed(panel, draws)
    rows = panel.ties.with_self[experts]
    speakers = np.repeat(places - experts, np.diff(rows.indptr)) + rows.indices
    loudness = rows.data * voices[rows.indices]
    return places, type(rows)((loudness, speakers, rows.indptr), (len(places), draws.size)), lots


def _heaviest(heard: Heard, votes: Ints, own: Ints, lots: Floats, n_bins: int) -> Ints:
    """The bin that each row hears most. A tie keeps their own, or is drawn fairly."""
    # A sparse tally costs time by the tie, however many bins there are.
    tally = type(heard)((heard.data, votes[heard.indices], heard.indptr), (len(own), n_bins))
    tally.sum_duplicates()

    rows = np.repeat(np.arange(len(own)), np.diff(tally.indptr))
    heaviest = np.maximum.reduceat(tally.data, tally.indptr[:-1])
    tied = np.flatnonzero(tally.data >= heaviest[rows] * (1 - TIE))
    rows, bins = rows[tied], tally.indices[tied]

    counts = np.bincount(rows, minlength=len(own))
    first_tied = np.cumsum(counts) - counts
    chosen: Ints = bins[first_tied + (lots * counts).astype(np.intp)]
    kept = bins == own[rows]
    chosen[rows[kept]] = bins[kept]
    return chosen
