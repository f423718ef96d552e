"""A pooled survey in plain words. No name appears in them."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import TIE, Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.extremising import stretch
from elicit_weigh.model.survey import auto
from elicit_weigh.model.survey.choices import AUTO, AVERAGE, Choice
from elicit_weigh.model.survey.evidence import FEWEST_KEY_QUESTIONS
from elicit_weigh.model.survey.key import Key
from elicit_weigh.model.survey.learner import Learner
from elicit_weigh.model.survey.people import covers_truth

CONVINCING = 0.9  # the share of auto's trust that it takes to state a finding
NEGLIGIBLE = 0.01  # as a share of the plain average's error


def probability(value: float) -> str:
    """A percentage with two digits or more of its distance from 0 or 1.

    >>> [probability(p) for p in (0.5, 0.002, 0.000031, 0.99987, 1e-9, 0, float("nan"))]
    ['50.0%', '0.20%', '0.0031%', '99.987%', '<0.00001%', '0%', '–']
    """
    if math.isnan(value):
        return "–"
    distance = min(value, 1 - value)
    if distance == 0:
        return f"{value:.0%}"
    if distance < 1e-7:
        return "<0.00001%" if value < 0.5 else ">99.99999%"
    return f"{value:.{max(1, -1 - math.floor(math.log10(distance) + TIE))}%}"


def score_decimals(plain_score: float) -> int:
    """Enough for three digits of the plain average's error, which for rare events is tiny."""
    return max(4, 2 - math.floor(math.log10(plain_score))) if plain_score > 1e-14 else 4


def score_name(outcomes: bool) -> str:
    return "Brier score" if outcomes else "mean squared error"


def verdict(scores: Mapping[Choice, Mapping[str, float]], used: Choice, key: Key) -> str:
    """Whether the pool in use beat the plain average; if it is the plain average, whether auto."""
    count = len(key.truths)
    closing = f"The pooled answers use the rule {used.rule} with {used.weights_name}."
    if used == AVERAGE:
        closing = f"The pooled answers are the plain average, with {used.weights_name}."
    if count == 0:
        return f"Without a key, nothing can be learned or tested. {closing}"
    if count < FEWEST_KEY_QUESTIONS:
        return f"A test takes {FEWEST_KEY_QUESTIONS} key questions, not {count}. {closing}"

    tested = AUTO if used == AVERAGE else used
    own, plain = scores[tested], scores[AVERAGE]["score"]
    low, high = own["difference_low"], own["difference_high"]
    digits = score_decimals(plain)
    finding = "beat" if high < 0 else "did worse than" if low > 0 else "did not clearly beat"
    if max(-low, high) <= NEGLIGIBLE * plain:
        finding = "did about the same as"
    return (
        f"{tested.name[0].upper()}{tested.name[1:]} {finding} the plain average on {count:,} "
        f"held-out key questions: {score_name(key.outcomes)} {own['score']:.{digits}f} against "
        f"{plain:.{digits}f} (difference {own['difference']:+.{digits}f}, 95% interval "
        f"{low:+.{digits}f} to {high:+.{digits}f}). {closing}"
    )


def findings(given: Answers, learner: Learner, used: Choice) -> list[str]:
    """What the whole key taught the pool in use, and how good people's ranges were."""
    sentences = []
    if used == AUTO and learner.method.trust[auto.PLAIN] > 0.5:
        sentences.append(
            "The key gave little reason to leave the plain average: auto stays near it."
        )
    elif used.weights != "uniform":
        sentences.append(_who_counts(given, learner.weights(given, used)))
        if used == AUTO:
            sentences += _how_auto_pools(learner.method.trust)
    if used.rule == "extremised":
        sentences.append(f"Extremising {_effect_of(learner.factor(used))}.")
    if given.widths.any():
        sentences.append(_ranges(given, learner.key))
    return sentences


def _who_counts(given: Answers, weights: Floats) -> str:
    heaviest_first = weights[np.lexsort((-weights, given.question))]
    running = pd.Series(heaviest_first).groupby(given.question).cumsum().to_numpy()
    needed = 1 + given.total((running < 0.5 - TIE).astype(float))
    few, everyone = math.ceil(np.median(needed)), math.ceil(np.median(given.counts))
    return (
        f"On a typical question, {few:,} of the {everyone:,} who answered "
        f"{'carries' if few == 1 else 'carry'} half the weight or more."
    )


def _how_auto_pools(trust: Floats) -> list[str]:
    effect = _effect_of(auto.mean_factor(trust))
    if trust[..., auto.FACTORS > 1].sum() > CONVINCING:
        sentences = [f"The group was too cautious, so auto {effect}."]
    elif trust[..., auto.FACTORS < 1].sum() > CONVINCING:
        sentences = [f"The group was too bold, so auto {effect}."]
    else:
        sentences = [f"The group was not clearly too cautious or too bold; auto {effect}."]
    for average, share in zip(auto.AVERAGES, trust.sum(axis=(0, 2)), strict=True):
        if share > CONVINCING:
            sentences.append(f"The kind of average that did best was {average}.")
    return sentences


def _effect_of(factor: float) -> str:
    moved = f"{stretch(np.array(0.7), factor):.0%}"
    if moved == "70%":
        return "leaves the average about where it is"
    return f"turns an average of 70% into about {moved} (a factor of {factor:.2f})"


def _ranges(given: Answers, key: Key) -> str:
    width = 100 * given.widths[given.widths > 0].mean()
    sentence = f"Ranges were {width:.3g} percentage points wide on average"
    held = covers_truth(key)[key.answers.widths > 0]
    if len(held) and not key.outcomes:
        sentence += f", and {held.sum():,.0f} of the {len(held):,} on key questions held the truth"
    return sentence + "."
