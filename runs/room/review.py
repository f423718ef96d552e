"""What a room's questions show. Each is one trial, and summary.html puts the numbers in words."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from elicit_weigh.agents.arrays import TIE, Floats
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.phrases import (
    bin_name,
    counted,
    points,
    within_its_bin,
)
from elicit_weigh.model.results.summary import margin_of_mean
from elicit_weigh.model.results.verdicts import clear_sign
from elicit_weigh.model.survey.assumptions import KeyVotes
from elicit_weigh.runs.room import tally
from elicit_weigh.runs.room.draws import is_reliable
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import OPTIMAL, UNIFORM, Outcome

FEWEST = 5  # questions; four alike in a row happen by luck one time in eight
MOST_MORE = 100  # questions that are worth asking for


class Verdict(NamedTuple):
    sign: int | None  # as `clear_sign` gives it, or None if it is too early to tell
    needs: int | None = 0  # how many more questions, or None if too many


def judge(gains: Floats) -> Verdict:
    """Whether something beat its rival, given its gain on each question."""
    if len(gains) < FEWEST:
        return Verdict(None, FEWEST - len(gains))
    if sign := clear_sign(gains):
        return Verdict(sign)
    more = np.arange(1, MOST_MORE + 1)
    enough = more[margin_of_mean(gains.var(), len(gains) + more) < abs(gains.mean()) - TIE]
    return Verdict(0, min(enough.tolist(), default=None))


class Talk(NamedTuple):
    """What conferring did. Pairs are (before, after)."""

    right: Floats
    agreement: Floats  # the share on the most popular bin
    distance: Floats  # of the class's average


def conferring(state: State, question: Question) -> Talk:
    """A latecomer heard nobody. Their vote counts on both sides, so it passes for no effect."""
    measures = []
    for votes in map(state.counted, (question.second | question.private, question.final)):
        outcome, right = Outcome(state, question, votes), tally.record_on(state, question, votes)
        agreeing = np.bincount(outcome.votes).max()
        measures.append((right.hits.sum() / len(votes), agreeing / len(votes), outcome.average))
    return Talk(*np.transpose(measures))


class Review:
    """It needs one scored question. Distances are means over the questions."""

    def __init__(self, state: State) -> None:
        self.state, self.questions = state, tally.scored(state)
        self.outcomes = [Outcome(state, question) for question in self.questions]
        pools = np.transpose([outcome.distances for outcome in self.outcomes])  # (scheme, question)
        popular = np.array([outcome.popular for outcome in self.outcomes])
        self.distances, self.popular = pools.mean(axis=1), popular.mean()
        self.single = np.mean([np.mean(list(outcome.own.values())) for outcome in self.outcomes])
        self.hits = np.sum([outcome.hits for outcome in self.outcomes], axis=0)
        self.beaten = beaten_in_words(self.outcomes)
        self.popularity = judge(pools[UNIFORM] - popular)
        self.weighting = judge(pools[UNIFORM] - pools[OPTIMAL])
        self.reliable_weight = _weight_of_the_reliable(state, self.questions)
        self.wrong, self.near, self.near_if_even = _near_misses(state, self.questions)

        self.talks = [conferring(state, q) for q in self.questions if q.network]
        if self.talks:
            self.talk = Talk(*np.mean(self.talks, axis=0))
            right, agreement, distance = np.diff(self.talks)[..., 0].T
            self.more_right, self.more_agreed = judge(right), judge(agreement)
            self.conferring = judge(-distance)

    @property
    def errors_are_near(self) -> bool:
        """Whether far more wrong votes fell next to the truth than even errors and luck explain."""
        if self.near <= 1.5 * self.near_if_even:
            return False
        return bool(bdtrc(self.near - 1, self.wrong, self.near_if_even / self.wrong) < 0.025)


def _near_misses(state: State, questions: list[Question]) -> tuple[int, int, float]:
    """Among the first votes. A yes or no has no bin that is next to its truth."""
    if not (graded := [question for question in questions if not question.is_yes_or_no]):
        return 0, 0, 0
    key = tally.key_of(state, graded, [question.private for question in graded])
    wrong, near, even = KeyVotes(key, Bins(state.n_bins)).near_misses()
    return round(wrong), round(near), even


def _weight_of_the_reliable(state: State, questions: list[Question]) -> float | None:
    """Their share of the optimal weights, unless they are so few that it would point them out."""
    everyone = tally.standings(state)
    weights = [own.weight for number, own in everyone.items() if is_reliable(state, number)]
    if len(weights) < 3 or all(question.source != "informants" for question in questions):
        return None
    return sum(weights) / len(everyone)


def beaten_in_words(each: Iterable[Outcome]) -> str:
    """Each student is compared with the average on the questions that they answered."""
    behind: dict[int, float] = defaultdict(float)
    for outcome in each:
        for number, own in outcome.own.items():
            behind[number] += own - outcome.average
    beaten = sum(gap > TIE for gap in behind.values())
    tied = sum(abs(gap) <= TIE for gap in behind.values())
    words = f"beat {beaten} of {counted(len(behind), 'student')}"
    return f"{words}, and tied with {tied}" if tied else words


def average_in_words(outcome: Outcome) -> str:
    return (
        f"The class's average was {points(outcome.average)} away: it {beaten_in_words([outcome])}."
    )


def truth_in_words(truth: float, n_bins: int) -> str:
    if truth in (0, 1):
        word, side = ("yes", "above") if truth else ("no", "below")
        return f"The truth is {word} ({truth:.0%}), so any vote {side} 50% is right."
    true_bin = bin_name(Bins(n_bins).index(truth), n_bins)
    return f"The truth is {within_its_bin(truth, n_bins)}, in the bin {true_bin}."
