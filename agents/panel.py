"""All the experts at once. Arrays are (question, expert), or (expert,) for what never varies.

A vote is a bin, counted from 0. A belief is a probability. The arrays hold both as positions,
counted in bins: position k is bin k's midpoint, the probability (k + ½)/m.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from elicit_weigh.agents.arrays import TIE, Bools, Floats, Ints, slices
from elicit_weigh.agents.competency import check_competency
from elicit_weigh.agents.entries import kept_by
from elicit_weigh.agents.influence import INFLUENCES, revised
from elicit_weigh.agents.observation import apparent_bins, luck_factors, private_votes

if TYPE_CHECKING:
    from elicit_weigh.agents.expert import Expert
    from elicit_weigh.agents.ties import Ties

VOTES_PER_BLOCK = 2**16  # small enough to stay in the processor's cache


@dataclass(eq=False)
class Panel:
    """Does for everyone what an `Expert` does alone, and asks only those who have their own way."""

    competencies: Floats
    n_bins: int
    errors: str
    error_scale: float
    misleading: float
    sources: int
    influence: str
    conformity: float
    conviction: float
    open_mindedness: float
    zealots: Ints  # who they are
    zealot_vote: int
    reputed_as: Ints | None  # whose competency each is thought to have, if not their own
    extra: Mapping[str, float]  # the parameters that users added
    network: Ties | None = None
    experts: dict[int, Expert] = field(default_factory=dict)  # the Mesa agents, if there are any

    def __post_init__(self) -> None:
        self.round = 0
        self.votes: Ints = np.empty((0, len(self.competencies)), np.int16)
        self.beliefs: Floats | Ints = self.votes  # positions: fractions lie between two bins
        self.is_zealot: Bools = np.isin(np.arange(len(self.competencies)), self.zealots)
        self.overriding: dict[str, list[Expert]] = {"observe": [], "revise": [], "step": []}
        self.proposed: list[float] = []  # while experts are asked: what ordinary ones would do
        self.spare: dict[str, tuple[list[float], set[int]]] = {}  # for experts asked out of turn
        self.changes = 0  # how often competencies have changed, for those who depend on them
        self.luck_factors = luck_factors(self.competencies, self.n_bins)
        self._competencies_seen = bytearray(self.competencies.data)
        self._in_earshot: Ties | None = None

    def observe(self, true_bins: Ints, streams: Mapping[Any, np.random.Generator]) -> None:
        """Everyone votes in private, on the bin that the evidence points to."""
        self.round, self.evidence = 0, true_bins[:, None]  # by (question, source)
        if self.misleading:
            self.evidence = apparent_bins(self, true_bins, streams["decoys"])
        self.votes = self.beliefs = self.propose("observe", streams["votes"])
        self._settle("observe", self.votes)
        if self.conviction:
            self._was_right = self.votes == true_bins[:, None]

    def talk(self, streams: Mapping[Any, np.random.Generator]) -> None:
        """Everyone listens, then everyone changes their vote at once."""
        self.round += 1
        # A stream per round, since a block takes round 1 of every question before any round 2.
        self._settle("revise", self.propose("revise", streams["talk", self.round]))

    def propose(self, behaviour: str, rng: np.random.Generator) -> Any:
        """Where ordinary experts would stand after they `observe` or `revise`."""
        self.notice_changes()
        if behaviour == "observe":
            return private_votes(self, rng)
        if self.network is None:
            return self.beliefs
        if self.open_mindedness == 1:
            return revised(self, rng)
        self._in_earshot = self.network.within(self.earshot, self.beliefs)
        return revised(self._end_to_end(), rng).reshape(self.votes.shape)

    def _end_to_end(self) -> Panel:
        """The questions in hand as one, since each has its own ties. Every expert is repeated."""
        whole, questions = copy(self), len(self.votes)
        whole.votes, whole.beliefs = self.votes.reshape(1, -1), self.beliefs.reshape(1, -1)
        whole.competencies = np.tile(self.competencies, questions)
        whole.is_zealot = np.tile(self.is_zealot, questions)
        if self.reputed_as is not None:
            whole.reputed_as = np.tile(self.reputed_as, questions)
        if self.conviction:
            whole._was_right = self._was_right.reshape(1, -1)
        return whole

    @property
    def readiness(self) -> Floats:
        """Each expert's own conformity, by (question, expert)."""
        firmness = self.conviction * self._was_right if self.conviction else 0
        return np.full(self.votes.shape, self.conformity * (1 - firmness))

    def _settle(self, behaviour: str, positions: Any) -> None:
        if experts := self.overriding[behaviour]:
            self.proposed = positions[0].tolist()
            positions = positions.astype(float)
            try:
                answers = [position_of(getattr(e, behaviour)(), e, behaviour) for e in experts]
            finally:
                self.proposed = []
            positions[0, [expert.index for expert in experts]] = answers
        self.spare, self._in_earshot = {}, None
        if self.zealots.size:
            positions[:, self.zealots] = self.zealot_vote
        self.beliefs = positions
        whole = nearest_votes(positions, self.votes) if positions.dtype.kind == "f" else positions
        self.votes = whole.astype(np.int16, copy=False)
        for expert in self.overriding["step"]:
            expert.step()

    def move(self, expert: int, position: float) -> None:
        """Set one expert's belief on the current question, and with it their vote."""
        self.beliefs = self.beliefs.astype(float, copy=False)
        self.beliefs[0, expert] = position
        self.votes[0, expert] = nearest_votes(position, self.votes[0, expert])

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

    @property
    def ties(self) -> Ties:
        """Who hears whom in a round of talk."""
        if self.network is None:
            raise ValueError("experts have no ties without a network")
        return self._in_earshot or self.network

    @property
    def reputations(self) -> Floats:
        """The competencies that others go by."""
        return self.competencies if self.reputed_as is None else self.competencies[self.reputed_as]

    @property
    def earshot(self) -> float:
        """The widest gap, in bins, that an expert hears across."""
        return (self.open_mindedness + TIE) * self.n_bins

    def blocks(self, questions: int, size: int | None = None) -> Iterator[slice]:
        """Cut the questions into blocks to hold at once."""
        # A rule that looks at the whole panel would mix up questions that stand end to end.
        mixes = self.open_mindedness < 1 and "locality" not in kept_by(INFLUENCES[self.influence])
        if mixes or any(self.overriding.values()):  # experts too take one question at a time
            return slices(questions, 1)
        ties = 0 if self.network is None else len(self.network.speakers)
        work = len(self.competencies) + ties // 4 + 8  # of one round, counted in votes
        return slices(questions, size or max(VOTES_PER_BLOCK // work, 1))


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
