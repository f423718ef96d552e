"""What a room's questions show, in numbers and in plain words. Each question is one trial."""

from typing import NamedTuple

import numpy as np

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.phrases import counted
from elicit_weigh.model.results.scoring import distance, score
from elicit_weigh.model.results.verdicts import clear_sign
from elicit_weigh.model.survey.assumptions import assumptions_in_words
from elicit_weigh.model.survey.pooling import pool_answers
from elicit_weigh.runs.room.export import private_answers
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import OPTIMAL, UNIFORM, Records, scored

FEWEST = 5  # questions; four alike in a row happen by luck one time in eight
TOO_FEW = "Too few questions to tell."


class Finding(NamedTuple):
    question: str
    answer: str
    evidence: str


class Talk(NamedTuple):
    """What conferring did on one question. Pairs are (before, after)."""

    right: Floats
    agreement: Floats  # the share on the most popular bin
    distance: Floats  # of the uniform pool


def conferring(state: State, question: Question) -> Talk | None:
    """Among those who voted privately, so that latecomers do not pass for an effect."""
    before = state.counted(question.private)
    if not question.network or question.truth is None or not before:
        return None
    final, bins = question.final, Bins(state.n_bins)
    rounds = [before, {who: final[who] for who in before}]
    votes = np.array([list(votes.values()) for votes in rounds])
    pools = np.stack([Records(state, []).pool(votes).pools[:, UNIFORM] for votes in rounds], axis=1)
    return Talk(
        right=(votes == bins.index(question.truth)).mean(axis=1),
        agreement=np.array([np.bincount(row).max() for row in votes]) / len(before),
        distance=distance(pools, np.array([question.truth]), bins)[:, 0],
    )


class Review:
    """It needs one scored question. Scores are (scheme, question) arrays."""

    def __init__(self, state: State) -> None:
        self.state, self.questions, bins = state, scored(state), Bins(state.n_bins)
        records, each = Records(state, []), []
        for question in self.questions:
            each.append(records.pool(state.counted(question.final)).pools)
            records.add(question)
        pools, truths = np.concatenate(each, axis=-1), np.array([q.truth for q in self.questions])
        self.kl, self.hit = score(pools, truths, bins)
        self.distance = distance(pools, truths, bins)
        self.talks = [talk for q in self.questions if (talk := conferring(state, q))]
        answers = private_answers(state, self.questions)
        self.assumptions = pool_answers(answers, truths, len(bins), "linear", "uniform").assumptions

    def findings(self) -> list[Finding]:
        return [
            Finding("Did weighting help?", *self._weighting()),
            Finding("Did conferring help?", *self._conferring()),
            Finding("Did the model's assumptions hold?", *self._assumptions()),
        ]

    @property
    def errors_are_near(self) -> bool:
        """Whether wrong votes fell next to the truth at least half as often again as by chance."""
        observed, predicted = (
            self.assumptions.get(f"neighbouring_{k}", 0) for k in ("observed", "predicted")
        )
        return observed > 1.5 * predicted

    def _weighting(self) -> tuple[str, str]:
        weighted, equal = self.kl[[OPTIMAL, UNIFORM], 1:].round(9)  # the first had no record
        if not len(equal):
            return TOO_FEW, "Weights are learned from earlier questions, and the first has none."
        finite = np.isfinite(weighted) & np.isfinite(equal)
        by_infinities = _sign(np.isinf(weighted) * 1.0 - np.isinf(equal))
        sign = by_infinities or _sign(weighted[finite] - equal[finite])
        answer = {
            -1: "Yes, on these questions.",
            0: "Not clearly: this could be luck.",
            1: "No, it did harm.",
        }[sign]
        return answer if len(equal) >= FEWEST else TOO_FEW, (
            f"Of the {counted(len(equal), 'question')} after the first, optimal weights had a "
            f"lower KL than uniform ones on {(weighted < equal).sum()} and a higher one on "
            f"{(weighted > equal).sum()}."
        )

    def _conferring(self) -> tuple[str, str]:
        if not self.talks:
            return "Not tried.", "After a vote closes, choose Confer to let neighbours compare."
        right, agreement, gap = (np.array(values) for values in zip(*self.talks, strict=True))
        closer, agreed = -_sign(gap[:, 1] - gap[:, 0]), _sign(agreement[:, 1] - agreement[:, 0])
        if len(self.talks) < FEWEST:
            answer = TOO_FEW
        elif closer:
            answer = "Yes, the pool came closer." if closer > 0 else "No, the pool moved away."
        elif _sign(right[:, 1] - right[:, 0]) > 0:
            answer = "More people were right, but the pool did not clearly improve."
        elif agreed > 0:
            answer = "It raised agreement, but the pool did not clearly improve."
        else:
            answer = "Not clearly: this could be luck."
        mean = Talk(right.mean(axis=0), agreement.mean(axis=0), gap.mean(axis=0))
        return answer, f"Over {counted(len(self.talks), 'question')}: {talk_in_words(mean)}"

    def _assumptions(self) -> tuple[str, str]:
        evidence = (
            "Bauer and Karge assume independent votes, and uniform errors: wrong votes that fall "
            "evenly over the bins. In your first votes, "
            + assumptions_in_words(self.assumptions)
            .replace("key questions", "questions")
            .replace("Plurality", "Plurality (the most popular bin)")
        )
        if shared := sum(question.source == "shared" for question in self.questions):
            return f"No: on {counted(shared, 'question')}, everyone saw the same balls.", evidence
        if len(self.questions) < FEWEST:
            return TOO_FEW, evidence
        if self.errors_are_near:
            return "It seems not: wrong votes crowded near the truth.", evidence
        return "Compare the numbers: so few questions cannot confirm them.", evidence


def talk_in_words(talk: Talk) -> str:
    return (
        "votes for the true bin went from {:.0%} to {:.0%}, agreement (the share on the most "
        "popular bin) from {:.0%} to {:.0%}, and the uniform pool's distance from {:.1f} to "
        "{:.1f} points."
    ).format(*talk.right, *talk.agreement, *100 * talk.distance)


def _sign(gaps: Floats) -> int:
    return clear_sign(gaps) if len(gaps) >= FEWEST else 0
