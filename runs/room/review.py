"""What a room's questions show, in percentage points and plain words. Each is one trial."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtrc

from elicit_weigh.agents.arrays import TIE, Floats
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.phrases import bin_name, counted, decimals_apart, points, probability
from elicit_weigh.model.results.summary import margin_of_mean
from elicit_weigh.model.results.verdicts import clear_sign
from elicit_weigh.model.survey.assumptions import KeyVotes, check_assumptions
from elicit_weigh.runs.room import tally
from elicit_weigh.runs.room.draws import is_reliable
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import OPTIMAL, UNIFORM, Marks, mark

FEWEST = 5  # questions; four alike in a row happen by luck one time in eight
MOST_MORE = 100  # questions that are worth asking for
TOO_FEW, UNCLEAR = "Too early to tell.", "Not clearly: it could be luck."


class Finding(NamedTuple):
    answer: str
    evidence: str
    needs: str = ""  # how many more questions


class Talk(NamedTuple):
    """What conferring did on one question. Pairs are (before, after)."""

    right: Floats
    agreement: Floats  # the share on the most popular bin
    distance: Floats  # of the class's average


def conferring(state: State, question: Question) -> Talk | None:
    """A latecomer heard nobody. Their vote counts on both sides, so it passes for no effect."""
    if not question.network or not state.counted(question.final):
        return None
    measures = []
    for votes in map(state.counted, (question.second | question.private, question.final)):
        pooled = tally.pool_votes(state, [], votes)
        right = tally.record_on(state, question, votes).hits.sum() / len(votes)
        agreement = np.bincount(pooled.votes).max() / len(votes)
        measures.append((right, agreement, mark(state, question, pooled).average))
    return Talk(*np.transpose(measures))


class Review:
    """It needs one scored question."""

    def __init__(self, state: State) -> None:
        self.state, self.questions = state, tally.scored(state)
        self.marks = [mark(state, q, tally.pool_question(state, q)) for q in self.questions]
        self.distances = np.array([marks.distances for marks in self.marks]).T  # (scheme, question)
        self.talks = [talk for q in self.questions if (talk := conferring(state, q))]
        self.wrong, self.near, self.near_if_even = _near_misses(state, self.questions)

    def findings(self) -> dict[str, Finding]:
        return {
            "Was the class wiser than its members?": self.wisdom(),
            "Did the most popular bin beat the average?": self.popularity(),
            "Did weighting help?": self.weighting(),
            "Did conferring help?": self.conferring(),
            "Did the model's assumptions hold?": self.assumptions(),
        }

    def wisdom(self) -> Finding:
        """Each student is compared with the average on the questions that they answered."""
        behind: dict[int, float] = defaultdict(float)
        for marks in self.marks:
            for number, own in marks.own.items():
                behind[number] += own - marks.average
        singly = float(np.mean([np.mean(list(marks.own.values())) for marks in self.marks]))
        return Finding(
            f"Its average {_beaten(list(behind.values()))}.",
            f"Per question, the class's average was {points(self.distances[UNIFORM].mean())} "
            f"away, and a single vote {points(singly)}.",
        )

    def popularity(self) -> Finding:
        popular = np.array([marks.popular for marks in self.marks])
        evidence = (
            f"It was {points(popular.mean())} away. The average erred towards 50% on "
            f"{sum(marks.inward for marks in self.marks)} of {counted(len(popular), 'question')}."
        )
        return _judged(self.distances[UNIFORM] - popular, evidence)

    def weighting(self) -> Finding:
        uniform, optimal = self.distances[[UNIFORM, OPTIMAL]]
        evidence = f"Optimal weights were {points(optimal.mean())} away"
        evidence += f", and uniform ones {points(uniform.mean())}."
        if any(question.source == "informants" for question in self.questions):
            evidence += _weight_of_the_reliable(self.state)
        return _judged(uniform - optimal, evidence)

    def conferring(self) -> Finding:
        if not self.talks:
            return Finding("Not tried.", "After a vote closes, choose Confer.")
        right, agreement, gaps = np.array(self.talks).transpose(1, 2, 0)
        unclear = UNCLEAR
        if clear_sign(right[1] - right[0]) > 0:
            unclear = "More were right, but the average was not clearly closer."
        elif clear_sign(agreement[1] - agreement[0]) > 0:
            unclear = "More agreed, but the average was not clearly closer."
        mean = talk_in_words(Talk(*np.mean(self.talks, axis=0)))
        evidence = f"On {counted(len(self.talks), 'question')} with conferring, {mean}"
        return _judged(gaps[0] - gaps[1], evidence, unclear)

    @property
    def errors_are_near(self) -> bool:
        """Whether far more wrong votes fell next to the truth than even errors and luck explain."""
        if self.near <= 1.5 * self.near_if_even:
            return False
        return bool(bdtrc(self.near - 1, self.wrong, self.near_if_even / self.wrong) < 0.025)

    def assumptions(self) -> Finding:
        evidence = "They are that people err independently, and evenly over the wrong bins."
        if self.wrong:
            evidence += (
                f" Of {counted(self.wrong, 'wrong first vote')}, {self.near:,} fell next to the "
                f"true bin. Even errors would put about {self.near_if_even:,.0f} there."
            )
        if shared := sum(question.source == "shared" for question in self.questions):
            return Finding(
                f"No: all saw the same balls on {counted(shared, 'question')}.", evidence
            )
        if len(self.questions) < FEWEST:
            return _too_few(len(self.questions), evidence)
        if self.errors_are_near:
            return Finding("It seems not: wrong votes crowded near the truth.", evidence)
        return Finding("These questions cannot confirm them.", evidence)


def _judged(gains: Floats, evidence: str, unclear: str = UNCLEAR) -> Finding:
    """Whether something came closer than its rival, given its gain on each question."""
    if len(gains) < FEWEST:
        return _too_few(len(gains), evidence)
    if sign := clear_sign(gains):
        return Finding("Yes, clearly." if sign > 0 else "No, it did clearly worse.", evidence)
    more = np.arange(1, MOST_MORE + 1)
    enough = more[margin_of_mean(gains.var(), len(gains) + more) < abs(gains.mean()) - TIE]
    if not len(enough):
        return Finding(unclear, evidence, f"At this rate, {MOST_MORE} more would not tell.")
    needed = counted(int(enough[0]), "more question")
    return Finding(unclear, evidence, f"At this rate, it needs about {needed}.")


def _too_few(count: int, evidence: str) -> Finding:
    return Finding(
        TOO_FEW, evidence, f"It needs at least {counted(FEWEST - count, 'more question')}."
    )


def _near_misses(state: State, questions: list[Question]) -> tuple[int, int, float]:
    """Wrong first votes; those next to the true bin; and how many even errors would put there."""
    graded = [question for question in questions if not question.is_yes_or_no]
    if not graded:
        return 0, 0, 0
    key = tally.key_of(state, graded, [question.private for question in graded])
    votes = KeyVotes(key, Bins(state.n_bins))
    check, wrong = check_assumptions(key, votes), (votes.record.attempts - votes.record.hits).sum()
    if "neighbouring_observed" not in check:
        return 0, 0, 0
    near = wrong * check["neighbouring_observed"]
    return round(wrong), round(near), wrong * check["neighbouring_predicted"]


def _weight_of_the_reliable(state: State) -> str:
    everyone = tally.standings(state)
    weights = [own.weight for number, own in everyone.items() if is_reliable(state, number)]
    if len(weights) < 3:  # a student could tell from their own weight whether they are meant
        return ""
    return (
        f" The {len(weights)} of {len(everyone)} students with reliable informants now have "
        f"{sum(weights) / len(everyone):.0%} of the weight."
    )


def _beaten(behind: Any) -> str:
    """From how much farther away than the average each student was."""
    beaten, tied = int(np.sum(np.array(behind) > TIE)), np.sum(np.abs(behind) <= TIE)
    words = f"beat {beaten} of {counted(len(behind), 'student')}"
    return f"{words}, and tied with {tied}" if tied else words


def average_in_words(marks: Marks) -> str:
    behind = [own - marks.average for own in marks.own.values()]
    return f"The class's average was {points(marks.average)} away: it {_beaten(behind)}."


def truth_in_words(truth: float, n_bins: int) -> str:
    if truth in (0, 1):
        word, side = ("yes", "above") if truth else ("no", "below")
        return f"The truth is {word} ({truth:.0%}), so any vote {side} 50% is right."
    index = Bins(n_bins).index(truth)
    decimals = decimals_apart([100 * truth, 100 * (index + 1) / n_bins], 1)  # 49.96% is not 50.0%
    figure = probability(truth) if decimals == 1 else f"{truth:.{decimals}%}"
    return f"The truth is {figure}, in the bin {bin_name(index, n_bins)}."


def talk_in_words(talk: Talk) -> str:
    return (
        "right votes went from {:.0%} to {:.0%}, votes for the most popular bin from {:.0%} to "
        "{:.0%}, and the average from {:.1f} to {:.1f} points away."
    ).format(*talk.right, *talk.agreement, *100 * talk.distance)
