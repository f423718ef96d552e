"""Who has done better than whom on the key, and the weights that may follow from it."""

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.survey.key import Key

AVERAGE_ANSWERS = 4  # everyone's record starts with this many, so a short one counts for less
SHARPNESS = (1, 2, 4, 8)  # how fast weight falls behind the leader
PLACES = 16  # in the ranking, that cost as much weight as one standard deviation in the record
MOST_WEIGHT, FEWEST_SHARES, MOST_SHARES = 1 / 8, 2, 12  # what one person may have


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
