"""The state of all experts. Arrays are (question, expert), or (expert,) for what never varies."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from elicit_weigh.agents.arrays import TIE, Floats, Ints, slices
from elicit_weigh.agents.competency import check_competency
from elicit_weigh.agents.influence import BUILT_IN, Influence
from elicit_weigh.agents.observation import ErrorModel, apparent_bins, luck_factors
from elicit_weigh.agents.roster import Roster
from elicit_weigh.agents.votes import nearest_votes

if TYPE_CHECKING:
    from elicit_weigh.agents.ties import Ties

Streams = Mapping[Any, np.random.Generator]  # by purpose
VOTES_PER_BLOCK = 2**16  # small enough to stay in the processor's cache


@dataclass(eq=False)
class Panel:
    """Does for everyone at once what an `Expert` does alone."""

    competencies: Floats
    n_bins: int
    errors: ErrorModel
    error_scale: float
    influence: Influence
    conformity: float
    extra: Mapping[str, float] = field(default_factory=dict)  # the parameters that users added
    network: Ties | None = None
    open_mindedness: float = 1
    misleading: float = 0
    zealots: Ints = field(default_factory=lambda: np.empty(0, int))  # who they are
    zealot_vote: int = 0
    taken_for: Ints | None = None  # whose competency each is reputed to have, if not their own

    def __post_init__(self) -> None:
        self.round = 0
        self._in_earshot: Ties | None = None
        self.votes: Ints = np.empty((0, len(self.competencies)), np.int16)
        self.beliefs: Floats | Ints = self.votes  # positions: fractions lie between two bins
        self.roster = Roster(self.n_bins)
        self.changes = 0  # how often competencies have changed, for those who depend on them
        self._competencies_seen = bytearray(self.competencies.data)
        self.luck_factors = luck_factors(self.competencies, self.n_bins)

    @property
    def ties(self) -> Ties:
        """Who hears whom in a round of talk."""
        if self.network is None:
            raise ValueError("experts have no ties without a network")
        return self._in_earshot or self.network

    @property
    def reputations(self) -> Floats:
        """The competencies that others go by."""
        return self.competencies if self.taken_for is None else self.competencies[self.taken_for]

    @property
    def earshot(self) -> float:
        """The widest gap, in bins, that an expert hears across."""
        return (self.open_mindedness + TIE) * self.n_bins

    @property
    def size(self) -> int:
        """About how much work one round is, counted in votes."""
        ties = 0 if self.network is None else len(self.network.speakers)
        return len(self.competencies) + ties // 4 + 8

    def blocks(self, questions: int, size: int | None = None) -> Iterator[slice]:
        """Cut the questions into blocks to hold at once."""
        if self.open_mindedness < 1 and self.influence not in BUILT_IN:
            size = 1  # a user's rule might mix up questions that stand side by side
        return slices(questions, size or max(VOTES_PER_BLOCK // self.size, 1))

    def observe(self, true_bins: Ints, streams: Streams) -> None:
        """Everyone votes in private."""
        self.notice_changes()
        self.round = 0
        self.evidence = true_bins  # where it points
        if self.misleading:
            self.evidence = apparent_bins(
                true_bins, self.misleading, self.n_bins, streams["decoys"]
            )
        self.votes = self.beliefs = self.errors(self, self.evidence[:, None], streams["votes"])
        self._settle(self.roster.have_their_say("observe", self.votes))

    def talk(self, streams: Streams) -> None:
        """Everyone listens, then everyone changes their vote at once."""
        self.notice_changes()
        self.round += 1
        # A stream per round, since a block takes round 1 of every question before any round 2.
        draws = streams["talk", self.round].random(self.votes.shape)
        if self.open_mindedness == 1:
            positions = self.influence(self, draws)
        else:
            self._in_earshot = self.ties.within(self.earshot, self.beliefs)
            positions = self.influence(self._side_by_side(), draws.reshape(1, -1))
        positions = self.roster.have_their_say("revise", positions.reshape(draws.shape))
        self._in_earshot = None
        self._settle(positions)

    def notice_changes(self) -> None:
        """Follow the competencies, however a user's code has changed them."""
        competencies = np.ascontiguousarray(self.competencies, dtype=float)
        if self._competencies_seen != competencies.data:  # bytes compare fastest
            if competencies.shape != self.luck_factors.shape:
                raise ValueError("panel.competencies must keep one value per expert")
            for extreme in (competencies.min(), competencies.max()):
                check_competency(extreme.item())
            self._competencies_seen = bytearray(competencies.data)
            self.luck_factors = luck_factors(competencies, self.n_bins)
            self.changes += 1
        self.competencies = competencies

    def move(self, expert: int, position: float) -> None:
        """Set one expert's belief on the current question, and with it their vote."""
        positions = self.beliefs.astype(float)
        positions[0, expert] = position
        self.beliefs, self.votes = positions, nearest_votes(positions, self.votes)

    def _side_by_side(self) -> Panel:
        """Each question has ties of its own now, so all talk as one large panel."""
        large = copy.copy(self)
        large.votes, large.beliefs = self.votes.reshape(1, -1), self.beliefs.reshape(1, -1)
        large.competencies = np.tile(self.competencies, len(self.votes))
        if self.taken_for is not None:
            large.taken_for = np.tile(self.taken_for, len(self.votes))
        return large

    def _settle(self, positions: Floats | Ints) -> None:
        if self.zealots.size:
            positions[:, self.zealots] = self.zealot_vote
        self.beliefs = positions
        if positions.dtype.kind == "f":
            positions = nearest_votes(positions, self.votes)
        self.votes = positions.astype(np.int16, copy=False)
        for expert in self.roster.overriding["step"]:
            expert.step()
