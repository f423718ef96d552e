"""From a room's votes to weights, pools and scores, by the model's own functions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.competency import Record
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.pooling import apply_rule
from elicit_weigh.model.aggregation.profile import VoteProfile
from elicit_weigh.model.aggregation.weights import Setting, weighed
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.runs.room.state import Question, State, Votes

DEFAULTS = Parameters()  # Bauer and Karge's schemes and pooling rule
UNIFORM, OPTIMAL = DEFAULTS.schemes.index("uniform"), DEFAULTS.schemes.index("optimal")


def scored(state: State) -> list[Question]:
    """The questions that had private votes, and whose truth the class has been shown."""
    return [q for q in state.voted_on if q.stage == "truth" and q.truth is not None]


def record_of(state: State, questions: Sequence[Question]) -> Record:
    """How often each student's private vote was right. Arrays go by the student's number."""
    hits, attempts = np.zeros((2, len(state.students) + 1), int)
    for question in questions:
        voters, votes = as_arrays(state.counted(question.private))
        hits[voters] += votes == Bins(state.n_bins).locate(np.array(question.truth))
        attempts[voters] += 1
    return Record(hits, attempts)


def profile_of(state: State, record: Record, voters: Ints) -> VoteProfile:
    setting = Setting(state.n_bins, DEFAULTS.rule, DEFAULTS.bipartite_sigma, state.seed)
    return weighed(DEFAULTS.schemes, record.competencies[None, voters], setting)


class Pooled(NamedTuple):
    voters: Ints
    votes: Ints
    competencies: Floats
    weights: Floats  # (scheme, voter)
    pools: Floats  # (end, scheme, 1), as `score` takes them


def pool_votes(state: State, record: Record, counted: Votes) -> Pooled:
    voters, votes = as_arrays(counted)
    profile = profile_of(state, record, voters)
    profile.votes = votes[None]
    pools = apply_rule(DEFAULTS.rule, profile).swapaxes(1, 2)
    return Pooled(voters, votes, profile.competencies[0], profile.shares[0], pools)


def pool_question(state: State, question: Question) -> Pooled:
    """Pool the final votes, with weights from earlier questions only. It needs one vote."""
    earlier = [other for other in scored(state) if other.number < question.number]
    return pool_votes(state, record_of(state, earlier), state.counted(question.final))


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
    record = record_of(state, scored(state))
    columns = (*record, record.competencies)
    weights = profile_of(state, record, numbers).shares[0, OPTIMAL] * len(numbers)
    rows = zip(*(column[numbers].tolist() for column in columns), weights.tolist(), strict=True)
    return dict(zip(numbers.tolist(), map(Standing._make, rows), strict=True))


def as_arrays(votes: Votes) -> tuple[Ints, Ints]:
    return np.array(list(votes), int), np.array(list(votes.values()), int)
