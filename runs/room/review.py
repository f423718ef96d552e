"""What a room's questions show, in numbers and in plain words. Each question is one trial."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.scoring import distance, measures, score
from elicit_weigh.model.phrases import counted
from elicit_weigh.model.results.tables import NAMES, cells
from elicit_weigh.model.results.verdicts import Contest, clear_sign
from elicit_weigh.model.survey.assumptions import KeyVotes, assumptions_in_words, check_assumptions
from elicit_weigh.model.survey.key import Key
from elicit_weigh.runs.room.export import private_answers
from elicit_weigh.runs.room.state import Question, State
from elicit_weigh.runs.room.tally import DEFAULTS, UNIFORM, pool_votes, record_of, scored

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
    blank = record_of(state, [])
    pools = np.stack([pool_votes(state, blank, own).pools[:, UNIFORM] for own in rounds], axis=1)
    return Talk(
        right=(votes == bins.index(question.truth)).mean(axis=1),
        agreement=np.array([np.bincount(row).max() for row in votes]) / len(before),
        distance=distance(pools, np.array([question.truth]), bins)[:, 0],
    )


class Review:
    """It needs one scored question."""

    def __init__(self, state: State) -> None:
        self.state, self.questions, bins = state, scored(state), Bins(state.n_bins)
        record, each = record_of(state, []), []
        for question in self.questions:
            each.append(pool_votes(state, record, state.counted(question.final)).pools)
            record = record.plus(*record_of(state, [question]))
        pools, truths = np.concatenate(each, axis=-1), np.array([q.truth for q in self.questions])
        by_scheme = measures(pools, truths, bins, score(pools, truths, bins))
        scores = {name: values.ravel().astype(float) for name, values in by_scheme.items()}
        trials = pd.MultiIndex.from_product([DEFAULTS.schemes, range(len(truths))])
        # Each question is a trial, as each panel is in a simulation.
        self.scores = pd.DataFrame(scores, trials).replace(np.inf, np.nan)
        self.scores = self.scores.reset_index(names=["scheme", "panel"])
        self.talks = [talk for q in self.questions if (talk := conferring(state, q))]
        key = Key(private_answers(state, self.questions), truths)
        self.assumptions = check_assumptions(key, KeyVotes(key, bins))
        self._wrong_votes = int(record.attempts.sum() - record.hits.sum())

    def findings(self) -> list[Finding]:
        return [
            Finding("Did weighting help?", *self._weighting()),
            Finding("Did conferring help?", *self._conferring()),
            Finding("Did the model's assumptions hold?", *self._assumptions()),
        ]

    @property
    def errors_are_near(self) -> bool:
        """Whether far more wrong votes fell next to the truth than even errors and luck explain."""
        observed, predicted = (
            self.assumptions.get(f"neighbouring_{k}", 0) for k in ("observed", "predicted")
        )
        luck = bdtrc(round(observed * self._wrong_votes) - 1, self._wrong_votes, predicted)
        return bool(observed > 1.5 * predicted and luck < 0.025)

    def _weighting(self) -> tuple[str, str]:
        later = self.scores.query("panel > 0 and scheme in ('optimal', 'uniform')")
        if later.empty:
            return TOO_FEW, "Weights are learned from earlier questions, and the first has none."
        contest, count = Contest(later), len(self.questions) - 1
        if count < FEWEST:
            answer = TOO_FEW
        elif best := contest.best():
            answer = "Yes, on these questions." if best == "optimal" else "No, it did harm."
        elif any(contest.leads("optimal", "uniform")):
            answer = "In one way yes, and in another no."
        else:
            answer = "Not clearly: this could be luck."
        hits, errors = cells(contest.means, "hit_rate"), cells(contest.means, contest.error)
        return answer, (
            f"On the {counted(count, 'question')} after the first, optimal weights had "
            f"{hits['optimal']} hits, against {hits['uniform']} with uniform weights, and a "
            f"{NAMES[contest.error]} of {errors['optimal']}, against {errors['uniform']}."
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
