"""How far to trust each estimate: a margin from the key's misses, and whether people are split."""

from collections.abc import Callable

import numpy as np

from elicit_weigh.agents.arrays import TIE, Bools, Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.margins import fewest_misses, margins
from elicit_weigh.model.phrases import counted, points
from elicit_weigh.model.survey.key import MOST_FOLDS, Key, folds

INNER_FOLDS = 3
SPLIT_GAP = 0.3  # between two camps


def margin_of(held_out: Floats, key: Key, coverage: float) -> float:
    """From estimates of the key's questions that had not seen their truths."""
    return float(margins(np.abs(held_out - key.truths), coverage, len(held_out) + 1)[-1])


def key_margins(
    given: Answers, truths: Floats, coverage: float, estimate: Callable[[Key, Answers], Floats]
) -> Floats:
    """A key question's own truth must not reach its margin, even through another's estimate."""
    found = np.full(len(truths), np.nan)
    # A short key can spare only one question at a time, and a long one half, which is quicker.
    most = max(2, MOST_FOLDS**2 // int((~np.isnan(truths)).sum()))
    for key, questions in folds(given, truths, most):
        held_out = np.empty(len(key.truths))
        for inner, own in folds(key.answers, key.truths, INNER_FOLDS):
            held_out[own] = estimate(inner, key.answers.about(own))
        found[questions] = margin_of(held_out, key, coverage)
    return found


def why_no_margin(key: Key, coverage: float) -> str:
    """Empty if there is one."""
    fewest = fewest_misses(coverage)
    words = f"There is no margin of error: it takes a key of {fewest:,} known probabilities"
    if key.outcomes:
        return f"{words}, since an outcome does not show how far off an estimate was."
    return f"{words}, not {len(key.truths):,}." if len(key.truths) < fewest else ""


def margin_in_words(margin: float, coverage: float) -> str:
    return (
        f"On a new question like the key's, the estimate is within {points(margin)} of the truth "
        f"about {100 * coverage:g}% of the time. For other kinds of question this margin promises "
        "nothing."
    )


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
