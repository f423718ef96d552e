"""From a room's votes to weights, pools and scores, by the model's own functions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.competency import estimate_competency
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.pooler import Pooler
from elicit_weigh.model.aggregation.weights import Setting, apply_schemes
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.runs.room.state import Question, State, Votes

TALK = Parameters()  # the talk's schemes and its pooling rule
UNIFORM, OPTIMAL = TALK.schemes.index("uniform"), TALK.schemes.index("optimal")


def scored(state: State) -> list[Question]:
    """The questions that had private votes, and whose truth the class has been shown."""
    return [q for q in state.voted_on if q.stage == "truth" and q.truth is not None]


class Records:
    """How often each student's private vote was right. Arrays go by the student's number."""

    def __init__(self, state: State, questions: Sequence[Question]) -> None:
        self.state, self.bins = state, Bins(state.n_bins)
        self.hits, self.attempts = np.zeros((2, len(state.students) + 1), int)
        for question in questions:
            self.add(question)

    def add(self, question: Question) -> None:
        voters, votes = as_arrays(self.state.counted(question.private))
        self.hits[voters] += votes == self.bins.locate(np.array(question.truth))
        self.attempts[voters] += 1

    @property
    def competencies(self) -> Floats:
        return estimate_competency(self.hits, self.attempts)

    def weights(self, voters: Ints) -> Floats:
        """Shares of the weight among these students, as (scheme, voter)."""
        setting = Setting(self.state.n_bins, TALK.rule, TALK.bipartite_sigma, self.state.seed)
        weights: Floats = apply_schemes(TALK.schemes, self.competencies[None, voters], setting)[0]
        return weights

    def pool(self, counted: Votes) -> "Pooled":
        voters, votes = as_arrays(counted)
        weights, competencies = self.weights(voters), self.competencies[voters]
        pooler = Pooler(TALK.rule, self.bins, weights[None], competencies[None], {})
        pools = pooler.pool(votes[None], lots=np.zeros(1))
        return Pooled(voters, votes, competencies, weights, pools.swapaxes(1, 2))


class Pooled(NamedTuple):
    voters: Ints
    votes: Ints
    competencies: Floats
    weights: Floats  # (scheme, voter)
    pools: Floats  # (end, scheme, 1), as `score` takes them


def pool_question(state: State, question: Question) -> Pooled:
    """Pool the final votes, with weights from earlier questions only. It needs one vote."""
    earlier = [other for other in scored(state) if other.number < question.number]
    return Records(state, earlier).pool(state.counted(question.final))


class Standing(NamedTuple):
    hits: int
    attempts: int
    competency: float
    weight: float  # the optimal weight on the next question, where the class's mean is 1


def standings(state: State) -> dict[int, Standing]:
    """Only truths that have been shown count, so a standing gives none away."""
    numbers = np.array([student.number for student in state.present], int)
    if not len(numbers):
        return {}
    records = Records(state, scored(state))
    columns = (records.hits, records.attempts, records.competencies)
    weights = records.weights(numbers)[OPTIMAL] * len(numbers)
    rows = zip(*(column[numbers].tolist() for column in columns), weights.tolist(), strict=True)
    return dict(zip(numbers.tolist(), map(Standing._make, rows), strict=True))


def as_arrays(votes: Votes) -> tuple[Ints, Ints]:
    return np.array(list(votes), int), np.array(list(votes.values()), int)
