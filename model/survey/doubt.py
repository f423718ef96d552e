"""How far to trust each estimate: a margin from the key's misses, and whether people are split."""

from collections.abc import Callable

import numpy as np

from elicit_weigh.agents.arrays import TIE, Bools, Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.margins import fewest_misses, margins
from elicit_weigh.model.phrases import counted, points
from elicit_weigh.model.survey.key import MOST_FOLDS, Key, folds, whole_key

Estimator = Callable[[Key, Answers], Floats]  # of some questions, from what a key teaches

INNER_FOLDS = 3
SPLIT_GAP = 0.3  # between two camps


def margins_of(
    given: Answers, truths: Floats, estimates: Floats, coverage: float, estimate: Estimator
) -> tuple[Floats, str]:
    """Each question's margin or NaN, and a sentence. No key question's estimate saw its truth."""
    key, known, found = whole_key(given, truths), ~np.isnan(truths), np.full(len(truths), np.nan)
    fewest = fewest_misses(coverage)
    none = f"There is no margin of error: it takes a key of {fewest:,} known probabilities"
    if key.outcomes:
        return found, f"{none}, since an outcome does not show how far off an estimate was."
    if len(key.truths) < fewest:
        return found, f"{none}, not {len(key.truths):,}."

    found[:] = margin = _margin(estimates[known] - key.truths, coverage)
    # A key question's own truth must not reach its margin, even through another's estimate. A
    # short key can spare only one question at a time, and a long one half, which is quicker.
    for others, questions in folds(given, truths, max(2, MOST_FOLDS**2 // len(key.truths))):
        held_out = np.empty(len(others.truths))
        for inner, own in folds(others.answers, others.truths, INNER_FOLDS):
            held_out[own] = estimate(inner, others.answers.about(own))
        found[questions] = _margin(held_out - others.truths, coverage)
    return found, (
        f"On a new question like the key's, the estimate is within {points(margin)} of the truth "
        f"about {100 * coverage:g}% of the time. For other kinds of question this margin promises "
        "nothing."
    )


def _margin(errors: Floats, coverage: float) -> float:
    return float(margins(np.abs(errors), coverage, len(errors) + 1)[-1])


def is_split(given: Answers) -> Bools:
    """Whether answers fall in two camps, each of a quarter and two people or more.

    The camps lie 30 points apart, with at most a tenth of the answers between them. That gap must
    be most of the way between their middles, since scattered guesses are no camp.
    """
    split = np.empty(len(given.questions), bool)
    for questions, own in given.batches():
        ranked = np.sort(given.best[own[:, 0]])
        count = ranked.shape[1]
        camp, across = max(-(-count // 4), 2), count // 10 + 1
        middle = ranked[:, camp - 1 : count - camp + 1]
        gap = (middle[:, across:] - middle[:, :-across]).max(axis=1, initial=0)
        apart = np.median(ranked[:, -camp:], axis=1) - np.median(ranked[:, :camp], axis=1)
        split[questions] = (gap > SPLIT_GAP - TIE) & (gap > 2 / 3 * apart)
    return split


def split_in_words(split: Bools) -> str:
    return (
        f"People are split into two camps on {counted(int(split.sum()), 'question')}, where one "
        "estimate may be what nobody believes."
    )
