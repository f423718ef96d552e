"""From a room's votes to weights, pools and scores, by the model's own functions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import TIE, Bools, Floats, Ints
from elicit_weigh.agents.competency import Record
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.pooling import apply_rule
from elicit_weigh.model.aggregation.profile import VoteProfile
from elicit_weigh.model.aggregation.scoring import distance, score
from elicit_weigh.model.aggregation.voting import plurality_winners
from elicit_weigh.model.aggregation.weights import Setting, weighed
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.survey.assumptions import KeyVotes
from elicit_weigh.model.survey.key import Key
from elicit_weigh.runs.room.state import Question, State, Votes

DEFAULTS = Parameters()  # Bauer and Karge's schemes and pooling rule
UNIFORM, OPTIMAL = DEFAULTS.schemes.index("uniform"), DEFAULTS.schemes.index("optimal")


def scored(state: State) -> list[Question]:
    """The questions that had private votes, and whose truth the class has been shown."""
    return [question for question in state.voted_on if question.shown_truth is not None]


def key_of(state: State, questions: Sequence[Question], rounds: Sequence[Votes]) -> Key:
    """A round of votes on each question, as a survey. Experts go by the student's number."""
    voters, votes = np.hstack([_as_arrays(state.counted(votes)) for votes in rounds])
    places = np.repeat(range(len(rounds)), [len(state.counted(votes)) for votes in rounds])
    ends = np.array(Bins(state.n_bins).span(votes))
    names, texts = [""] * (len(state.students) + 1), [question.text for question in questions]
    answers = Answers(names, texts, voters, places, ends, ends.mean(axis=0), [])
    return Key(answers, np.array([question.truth for question in questions], float))


def record_on(state: State, question: Question, votes: Votes) -> Record:
    """Whose vote was right: for the true bin, or for a yes or no, on its side of 50%."""
    return KeyVotes(key_of(state, [question], [votes]), Bins(state.n_bins)).record


def record_of(state: State, questions: Sequence[Question]) -> Record:
    """How often each student's private vote was right."""
    record = Record(*np.zeros((2, len(state.students) + 1)))
    for question in questions:
        record = record.plus(*record_on(state, question, question.private))
    return record


def choices(state: State, questions: Sequence[Question]) -> int:
    """A record is measured against guessing among so many answers."""
    return 2 if all(question.is_yes_or_no for question in questions) else state.n_bins


def _profile(state: State, earlier: Sequence[Question], voters: Ints) -> VoteProfile:
    setting = Setting(choices(state, earlier), DEFAULTS.rule, DEFAULTS.bipartite_sigma, state.seed)
    competencies = record_of(state, earlier).competencies[None, voters]
    profile = weighed(DEFAULTS.schemes, competencies, setting)
    profile.bins = Bins(state.n_bins)
    return profile


class Pooled(NamedTuple):
    voters: Ints
    votes: Ints
    competencies: Floats
    weights: Floats  # (scheme, voter)
    pools: Floats  # (end, scheme, 1), as `score` takes them


def pool_votes(state: State, earlier: Sequence[Question], counted: Votes) -> Pooled:
    voters, votes = _as_arrays(counted)
    profile = _profile(state, earlier, voters)
    profile.votes = votes[None]
    pools = apply_rule(DEFAULTS.rule, profile).swapaxes(1, 2)
    return Pooled(voters, votes, profile.competencies[0], profile.shares[0], pools)


def pool_question(state: State, question: Question) -> Pooled:
    """Pool the final votes, with weights from earlier questions only. It needs one vote."""
    earlier = [other for other in scored(state) if other.number < question.number]
    return pool_votes(state, earlier, state.counted(question.final))


class Marks(NamedTuple):
    """How one question's pools and votes did. The class's average is the uniform pool."""

    kl: Floats  # these three are by scheme
    hits: Bools
    distances: Floats
    own: dict[int, float]  # each voter's distance
    popular: float  # the most popular bin's distance, or the mean of those that tie
    inward: bool  # whether the average erred towards 50%

    @property
    def average(self) -> float:
        return float(self.distances[UNIFORM])


def mark(state: State, question: Question, pooled: Pooled) -> Marks:
    bins, truth, pools = Bins(state.n_bins), np.array([question.truth], float), pooled.pools
    middles, true_middle = pools.mean(axis=0), np.mean(bins.span(bins.locate(truth)))
    kl, hits = score(pools, truth, bins)
    if question.is_yes_or_no:
        hits = (middles - 0.5) * (truth - 0.5) > TIE
    by_bin = distance(np.array(bins.span(np.arange(len(bins)))), truth, bins)
    return Marks(
        kl[:, 0],
        hits[:, 0],
        distance(pools, truth, bins)[:, 0],
        own=dict(zip(pooled.voters.tolist(), by_bin[pooled.votes].tolist(), strict=True)),
        popular=float(by_bin[plurality_winners(pooled.votes, len(bins))].mean()),
        inward=bool((middles[UNIFORM, 0] - true_middle) * (0.5 - true_middle) > TIE),
    )


class Standing(NamedTuple):
    hits: float  # on a yes or no, a bin that straddles 50% earns half
    attempts: float
    competency: float
    weight: float  # the optimal weight on the next question, where the class's mean is 1


def standings(state: State) -> dict[int, Standing]:
    """Only truths that have been shown count, so a standing gives none away."""
    numbers = np.array([student.number for student in state.present], int)
    if not len(numbers):
        return {}
    record = record_of(state, scored(state))
    columns = (*record, record.competencies)
    weights = _profile(state, scored(state), numbers).shares[0, OPTIMAL] * len(numbers)
    rows = zip(*(column[numbers].tolist() for column in columns), weights.tolist(), strict=True)
    return dict(zip(numbers.tolist(), map(Standing._make, rows), strict=True))


def _as_arrays(votes: Votes) -> Ints:
    """The voters, and their bins."""
    return np.array([list(votes), list(votes.values())], int)
