"""From a room's votes to weights, pools and scores, by the model's own functions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import TIE, Floats, Ints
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
    counted = [state.counted(votes) for votes in rounds]
    voters, votes = np.hstack([_as_arrays(own) for own in counted])
    places = np.repeat(range(len(counted)), [len(own) for own in counted])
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


class Outcome:
    """One vote or more on a question, pooled, and scored once its truth is shown.

    By default they are the final votes, with weights from the questions before. The class's
    average is the uniform pool.
    """

    def __init__(self, state: State, question: Question, votes: Votes | None = None) -> None:
        earlier = [] if votes else [q for q in scored(state) if q.number < question.number]
        self.voters, self.votes = _as_arrays(state.counted(votes or question.final))
        profile = _profile(state, earlier, self.voters)
        profile.votes = self.votes[None]
        self.competencies, self.weights = profile.competencies[0], profile.shares[0]
        self.pools = apply_rule(DEFAULTS.rule, profile)[:, 0]  # (end, scheme)
        self.hits = np.zeros(len(DEFAULTS.schemes), bool)
        if question.shown_truth is not None:
            self._score(profile.bins, np.array([question.shown_truth]), question.is_yes_or_no)

    def _score(self, bins: Bins, truth: Floats, is_yes_or_no: bool) -> None:
        middles, true_middle = self.pools.mean(axis=0), np.mean(bins.span(bins.locate(truth)))
        self.kl, self.hits = (scores[:, 0] for scores in score(self.pools[..., None], truth, bins))
        if is_yes_or_no:
            self.hits = (middles - 0.5) * (truth - 0.5) > TIE
        self.distances = distance(self.pools, truth, bins)  # by scheme, as the KL and hits are
        self.average = float(self.distances[UNIFORM])
        self.inward = bool((middles[UNIFORM] - true_middle) * (0.5 - true_middle) > TIE)  # to 50%

        by_bin = distance(np.array(bins.span(np.arange(len(bins)))), truth, bins)
        self.own = dict(zip(self.voters.tolist(), by_bin[self.votes].tolist(), strict=True))
        self.popular = float(by_bin[plurality_winners(self.votes, len(bins))].mean())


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
