"""The key as Bauer and Karge would see it: votes for bins, and whether their assumptions hold."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.agents.competency import Record
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.voting import heaviest, tally_ranges
from elicit_weigh.model.phrases import percent
from elicit_weigh.model.survey.key import Key
from elicit_weigh.model.theory.exact import MAX_EXACT, equal_weights_miss

MOST_PREDICTED = 500  # questions whose exact plurality chance is worked out


class KeyVotes:
    """Each key answer's vote, spread from its `first` bin to its `last`, and what it earned."""

    def __init__(self, key: Key, bins: Bins) -> None:
        answers, truths = key.answers, key.truths[key.answers.question]
        self.bins = Bins(2) if key.outcomes else bins  # an outcome is on one side of ½
        self.true_bins = self.bins.locate(truths)
        # To name the very truth is a whole hit, even on the edge between two bins.
        exact = (answers.ends == truths).all(axis=0)
        self.first, self.last = np.where(exact, self.true_bins, self.bins.covered(*answers.ends))

        hits = answers.by_expert(self.vote_for(self.true_bins))
        self.record = Record(hits, answers.by_expert())

    def vote_for(self, bins: Ints) -> Floats:
        """How much of each answer's vote went to a bin."""
        covered = (self.first <= bins) & (bins <= self.last)
        shares: Floats = covered / (self.last - self.first + 1)
        return shares

    def near_misses(self) -> tuple[float, float, float]:
        """The wrong votes; those next to the true bin; and how many even errors would put there."""
        m, true_bins = len(self.bins), self.true_bins
        if m == 2:  # every wrong vote is next to it
            return 0, 0, 0
        wrong = 1 - self.vote_for(true_bins)
        near = self.vote_for(true_bins - 1) + self.vote_for(true_bins + 1)
        neighbours = np.where(np.isin(true_bins, (0, m - 1)), 1, 2)
        return wrong.sum(), near.sum(), float(neighbours @ wrong) / (m - 1)

    def table(self) -> pd.DataFrame:
        """Each expert's competency, with the 95% interval of the Beta that it is the mean of."""
        hits, attempts = self.record
        competency, size = self.record.competencies, attempts + 2
        low, high = betaincinv(competency * size, (1 - competency) * size, [[0.025], [0.975]])
        estimates = {"competency": competency, "competency_low": low, "competency_high": high}
        if not attempts.any():
            estimates = dict.fromkeys(estimates, np.nan)
        counts = {"key_answers": attempts.astype(int), "hits": hits}
        return pd.DataFrame(counts | estimates)


def check_assumptions(key: Key, votes: KeyVotes) -> dict[str, float]:
    """Observed beside predicted: wrong votes next to the truth, and plurality's hit rate."""
    check, (wrong, near, even) = {}, votes.near_misses()
    if wrong:
        check = {"neighbouring_observed": near / wrong, "neighbouring_predicted": even / wrong}
    check |= _plurality(key, votes)
    return {name: float(value) for name, value in check.items()}


def _plurality(key: Key, votes: KeyVotes) -> dict[str, float]:
    answers, m = key.answers, len(votes.bins)
    small_enough = np.flatnonzero(answers.counts <= MAX_EXACT)
    if not len(small_enough):
        return {}
    by_name = sorted(small_enough, key=answers.questions.__getitem__)
    step = int(np.ceil(len(by_name) / MOST_PREDICTED))
    observed, predicted, competencies = [], [], votes.record.competencies
    for question in by_name[::step]:
        own = answers.starts[question] + np.arange(answers.counts[question])
        equal = np.full((1, 1, len(own)), 1 / len(own))
        winners = heaviest(tally_ranges(votes.first[own], votes.last[own], equal, m))[0, 0]
        observed.append(winners[votes.true_bins[own[0]]] / winners.sum())
        voting = competencies[answers.expert[own]]
        predicted.append(1 - equal_weights_miss(voting, m, split_ties=True))
    return {
        "plurality_questions": len(observed),
        "plurality_observed": float(np.mean(observed)),
        "plurality_predicted": float(np.mean(predicted)),
    }


def assumptions_in_words(check: dict[str, float]) -> str:
    sentences = []
    if "neighbouring_observed" in check:
        sentences.append(
            f"{check['neighbouring_observed']:.0%} of wrong votes fell next to the true bin, where "
            f"uniform errors predict {check['neighbouring_predicted']:.0%}."
        )
    if "plurality_observed" in check:
        sentences.append(
            f"Plurality was right on {check['plurality_observed']:.0%} of "
            f"{check['plurality_questions']:.0f} key questions, where independent experts with "
            f"uniform errors would be on {percent(check['plurality_predicted'])}."
        )
    return " ".join(sentences)
