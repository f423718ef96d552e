"""Influence rules: what experts believe after one round of talk.

A rule takes the panel and a (question, expert) array of uniform draws, and returns everyone's new
position at once. Positions are counted in bins: whole numbers are votes, and fractions are
beliefs between two bins' midpoints. κ is an expert's own conformity: `panel.readiness`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from elicit_weigh.agents.arrays import TIE, Floats, Ints
from elicit_weigh.agents.competency import log_odds
from elicit_weigh.agents.entries import keeps
from elicit_weigh.agents.votes import check_positions

if TYPE_CHECKING:
    from elicit_weigh.agents.panel import Panel

Influence = Callable[["Panel", Floats], Floats | Ints]
INFALLIBLE = 1e6  # stands for a perfect expert's infinite log-odds, which sums cannot compare


@keeps("conformity", "locality")
def copy(panel: Panel, draws: Floats) -> Ints:
    """With chance κ, take the vote of a random neighbour."""
    places, experts, draws = _swayed(panel, draws)
    votes = panel.votes.flatten()
    row_starts = places - experts
    votes[places] = votes[row_starts + panel.ties.pick(experts, draws)]
    return votes.reshape(panel.votes.shape)


@keeps("conformity", "locality")
def majority(panel: Panel, draws: Floats) -> Ints:
    """With chance κ, take the most common vote of oneself and one's neighbours."""
    return _local_plurality(panel, draws, np.ones_like(panel.competencies))


@keeps("conformity", "locality")
def trust(panel: Panel, draws: Floats) -> Ints:
    """As majority, but each voice counts by the log-odds of its reputation."""
    voices = np.minimum(log_odds(panel.reputations, panel.n_bins), INFALLIBLE)
    return _local_plurality(panel, draws, voices) if voices.any() else majority(panel, draws)


@keeps("conformity", "locality")
def average(panel: Panel, draws: Floats) -> Floats:
    """Move the share κ of the way to the neighbours' mean belief (DeGroot)."""
    beliefs = panel.beliefs.astype(float, copy=False)
    heard = (panel.ties.shares @ beliefs.T).T
    moved: Floats = beliefs + panel.readiness * (panel.ties.degrees > 0) * (heard - beliefs)
    return moved


@keeps("conformity", "locality")
def in_turn(panel: Panel, draws: Floats) -> Ints:
    """As majority, but experts speak one by one, and hear only those who have spoken."""
    # A draw's later digits are independent of its first, so they serve as fresh draws.
    turns, lots = draws * 2**16 % 1, (draws * 2**36 % 1).ravel()
    ties, swayed = panel.ties, draws < panel.readiness
    spoke_before = turns[:, ties.speakers] < turns[:, ties.listeners]
    question, heard = np.nonzero(spoke_before & swayed[:, ties.listeners])

    # From here on, the questions stand end to end, as if they were one large panel's.
    start, own = question * draws.shape[1], np.tile(ties.own_voices, len(draws))
    listeners, attention = start + ties.listeners[heard], ties.attention.data[heard]
    outvotable = np.flatnonzero(np.bincount(listeners, attention, draws.size) > own)
    order = outvotable[turns.take(outvotable).argsort()]
    firsts, ends = listeners.searchsorted([order, order + 1]).tolist()
    speakers, voices = (start + ties.speakers[heard]).tolist(), attention.tolist()
    votes = panel.votes.ravel().tolist()

    # Each vote waits on those before it, so this is a plain loop.
    for expert, voice, first, end in zip(
        order.tolist(), own[order].tolist(), firsts, ends, strict=True
    ):
        totals = {votes[expert]: voice}
        for tie in range(first, end):
            vote = votes[speakers[tie]]
            totals[vote] = totals.get(vote, 0) + voices[tie]
        heaviest = max(totals.values()) * (1 - TIE)
        if totals[votes[expert]] < heaviest:
            tied = [vote for vote, total in totals.items() if total >= heaviest]
            votes[expert] = tied[int(lots[expert] * len(tied))]
    return np.array(votes, np.int16).reshape(draws.shape)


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
    """The heaviest bin around each swayed expert. A tie keeps their own, or is drawn fairly."""
    places, experts, draws = _swayed(panel, draws)
    votes = panel.votes.flatten()

    # A sparse tally, a row per swayed expert, costs time by the tie however many bins there are.
    heard = panel.ties.with_self[experts]
    speakers = np.repeat(places - experts, np.diff(heard.indptr)) + heard.indices
    tally = type(heard)(
        (heard.data * voices[heard.indices], votes[speakers], heard.indptr),
        shape=(len(places), panel.n_bins),
    )
    tally.sum_duplicates()

    rows = np.repeat(np.arange(len(places)), np.diff(tally.indptr))
    heaviest = np.maximum.reduceat(tally.data, tally.indptr[:-1])
    tied = np.flatnonzero(tally.data >= heaviest[rows] * (1 - TIE))
    rows, bins = rows[tied], tally.indices[tied]

    counts = np.bincount(rows, minlength=len(places))
    first_tied = np.cumsum(counts) - counts
    chosen = bins[first_tied + (draws * counts).astype(np.intp)]
    own = bins == votes[places[rows]]
    chosen[rows[own]] = bins[own]
    votes[places] = chosen
    return votes.reshape(panel.votes.shape)
