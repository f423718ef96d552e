"""The rule `auto`: learn from the key how to pool.

A candidate is a weighting, a kind of average and a factor to extremise by. Each is tried on the
key, and trusted as far as it fits. The pool is the mean of all of them by that trust: to pick one
winner on a dozen questions would be mostly noise.

Arrays of candidates have the axes (weighting, kind of average, factor).
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.extremising import stretch
from elicit_weigh.model.aggregation.pooling import weighted_median
from elicit_weigh.model.survey.key import Key

AVERAGES = ("the mean of the probabilities", "the mean of the log-odds", "the median")
FACTORS = np.array([0.5, 0.7, 1, 1.4, 2, 2.8, 4])
PLAIN = 0, 0, 2  # the plain average: equal weights, probabilities, factor 1
EVEN_ODDS_AT = 12  # with this many key questions, the plain average starts with half the trust
DOUBT = 0.005  # keeps one "0%" or "100%" from outweighing everything else
DIGITS = 12  # beyond these lies only rounding, which would spoil a unanimous answer

Reach = tuple[float, float]  # the lowest and highest log-odds that a key speaks for
AVERAGE_ANSWERS = 4  # everyone's record starts with this many, so a short one counts for less
SHARPNESS = (1, 2, 4, 8)  # how fast weight falls behind the leader
PLACES = 16  # in the ranking, that cost as much weight as one standard deviation in the record
MOST_WEIGHT, FEWEST_SHARES, MOST_SHARES = 1 / 8, 2, 12  # what one person may have


class Method:
    """What a key teaches. No question is tried with weights that it shaped."""

    def __init__(self, key: Key) -> None:
        self.record, record_elsewhere = records(key)
        self.reach, weights = reach_of(key), weightings(key.answers, record_elsewhere)
        tried = candidates(key.answers, key.answers.best, weights, self.reach)
        fit = np.array([log_likelihood(pools, key) for pools in tried])
        self.trust = trust_in(fit, PLAIN, key)  # per candidate; it sums to 1
        # Each key answer's weight, by its author's record on the other questions.
        self.key_weights: Floats = self.trust.sum(axis=(1, 2)) @ weights

    def weights(self, answers: Answers) -> Floats:
        """Each answer's share of its question's weight, over all candidates."""
        weights: Floats = self.trust.sum(axis=(1, 2)) @ self._weightings(answers)
        return weights

    def pool(self, answers: Answers) -> Floats:
        """Each question's lower end, estimate and upper end, all pooled in the same way."""
        weights = self._weightings(answers)

        def pooled(values: Floats) -> Floats:
            tried = zip(self.trust, candidates(answers, values, weights, self.reach), strict=True)
            mean: Floats = np.sum([np.tensordot(trust, pools) for trust, pools in tried], axis=0)
            return mean.round(DIGITS)

        estimate = pooled(answers.best)
        lower, upper = map(pooled, answers.ends) if answers.widths.any() else (estimate, estimate)
        return np.array([np.minimum(lower, estimate), estimate, np.maximum(upper, estimate)])

    def _weightings(self, answers: Answers) -> Floats:
        return weightings(answers, self.record[answers.expert])


def learn_factor(pools: Floats, key: Key) -> float:
    """The factor alone, for the rule `extremised`, from pools of the key's questions."""
    factors = within_reach(FACTORS[:, None], pools, reach_of(key))
    fit = log_likelihood(stretch(pools, factors), key)
    return mean_factor(trust_in(fit, PLAIN[-1], key))


def mean_factor(trust: Floats) -> float:
    """The geometric mean, so that halving and doubling cancel."""
    return float(np.exp((trust * np.log(FACTORS)).sum()))


def trust_in(fit: Floats, plain: int | tuple[int, ...], key: Key) -> Floats:
    """Bayes' rule. The smaller the key, the more the prior favours the plain candidate."""
    prior = np.full(fit.shape, len(key.truths) / fit.size)
    prior[plain] += EVEN_ODDS_AT
    trust: Floats = prior * softmax(fit)
    return trust / float(trust.sum())


def candidates(answers: Answers, values: Floats, weights: Floats, reach: Reach) -> Iterator[Floats]:
    """For each weighting in turn, its pools as (kind of average, factor, question)."""
    log_odds = logit(softened(answers, values)).clip(-1000, 1000)

    medians = np.empty((len(weights), len(answers.questions)))
    for questions, own in answers.batches():
        shares = weights[:, own[:, 0]].swapaxes(0, 1)
        medians[:, questions] = weighted_median(values[own], shares).T

    for shares, median in zip(weights, medians, strict=True):
        averages = [answers.total(shares * values), expit(answers.total(shares * log_odds)), median]
        pools = np.round(averages, DIGITS)[:, None]
        yield stretch(pools, within_reach(FACTORS[:, None], pools, reach))


def reach_of(key: Key) -> Reach:
    """From ½ out to the key's boldest plain average on each side. Certainty teaches no factor."""
    log_odds = logit(key.answers.mean(key.answers.best))
    log_odds = log_odds[np.isfinite(log_odds)]
    return log_odds.min(initial=0), log_odds.max(initial=0)


def within_reach(factor: Floats | float, pools: Floats, reach: Reach) -> Floats:
    """The factor for each pool. One beyond the key's reach stays put, unless others overtake it.

    >>> within_reach(2, expit(np.array([-9, -1.6, -0.5, 0.5])), reach=(-1, 0)).round(2).tolist()
    [1.0, 1.25, 2.0, 1.0]
    """
    log_odds = logit(pools)
    inside = log_odds.clip(*reach)
    with np.errstate(invalid="ignore"):  # 0/0 at ½, which is always within reach
        level_with_the_edge = factor * inside / log_odds
    return np.where(inside == log_odds, factor, np.maximum(level_with_the_edge, 1))


def softened(answers: Answers, values: Floats) -> Floats:
    """A step toward the plain average makes log-odds finite, unless everyone is certain."""
    return (1 - DOUBT) * values + DOUBT * answers.mean(values)[answers.question]


def log_likelihood(pools: Floats, key: Key) -> Floats:
    """How well pools, with questions on the last axis, foretold the key."""
    if key.outcomes:
        chance_given = 1 - np.abs(pools - key.truths)
        return np.asarray(np.log(np.maximum(chance_given, DOUBT)).sum(axis=-1))
    # Normal errors of unknown size. The plain average's error counts as one more question, so
    # that a lucky hit on a tiny key proves little.
    count = len(key.truths)
    plain_error = ((key.answers.mean(key.answers.best) - key.truths) ** 2).sum() / max(count, 1)
    error = ((pools - key.truths) ** 2).sum(axis=-1) + plain_error
    return np.asarray(-count / 2 * np.log(np.maximum(error, 1e-20)))


def records(key: Key) -> tuple[Floats, Floats]:
    """Each expert's record, and each answer's record of its author on the *other* questions.

    A record is a mean error against those who answered the same questions. Lower is better.
    """
    answers = key.answers
    # A range's error is its mean over the range, so 0–100% is worse than 50%.
    errors = (answers.best - key.truths[answers.question]) ** 2 + answers.widths**2 / 12
    marks = standardise(answers, errors)  # every question counts the same, however hard
    total, count = answers.by_expert(marks), answers.by_expert() + AVERAGE_ANSWERS
    return total / count, (total[answers.expert] - marks) / (count[answers.expert] - 1)


def weightings(answers: Answers, record: Floats) -> Floats:
    """Shares of weight as (weighting, answer), from a record per answer. The first are equal."""
    scores = standardise(answers, record).round(9)  # equal records must tie
    ranks = pd.Series(scores).groupby(answers.question).rank().to_numpy()
    shares = [answers.shares(np.ones(len(scores)))]
    for position in (scores, ranks / PLACES):
        behind = position - np.minimum.reduceat(position, answers.starts)[answers.question]
        shares += [answers.shares(np.exp(-sharpness * behind)) for sharpness in SHARPNESS]
    return np.array([bounded(answers, own) for own in shares])


def bounded(answers: Answers, shares: Floats) -> Floats:
    """Blend with equal shares until nobody has over an eighth, kept to 2 to 12 equal shares.

    To be good at the key's questions may say little about the open ones.
    """
    equal, largest = 1 / answers.counts, np.maximum.reduceat(shares, answers.starts)
    allowed = np.clip(MOST_WEIGHT, FEWEST_SHARES * equal, MOST_SHARES * equal)
    kept = (allowed - equal) / (np.maximum(largest, allowed) - equal)
    blended: Floats = kept[answers.question] * shares + ((1 - kept) * equal)[answers.question]
    return blended


def standardise(answers: Answers, values: Floats) -> Floats:
    """How many standard deviations each value lies above its question's mean."""
    gaps = values - answers.mean(values)[answers.question]
    spread = np.sqrt(answers.mean(gaps**2))
    spread[spread < 1e-12] = np.inf  # values that differ by rounding alone are equal
    return gaps / spread[answers.question]
