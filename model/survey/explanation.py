"""A pooled survey in plain words. No name appears in them."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit

from elicit_weigh.agents.arrays import TIE, Floats
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.extremising import stretch
from elicit_weigh.model.phrases import points, probability
from elicit_weigh.model.survey import auto
from elicit_weigh.model.survey.key import FEWEST_KEY_QUESTIONS, Key
from elicit_weigh.model.survey.learner import AUTO, AVERAGE, Choice, Learner

CONVINCING = 0.9  # the share of auto's trust that it takes to state a finding
NEGLIGIBLE = 0.01  # as a share of the plain average's error


def typical_miss(score: float) -> str:
    """The root of a mean squared error, in percentage points.

    >>> typical_miss(0.0212), typical_miss(0.00014), typical_miss(1e-10)
    ('15', '1.2', '0.001')
    """
    return np.format_float_positional(100 * score**0.5, 2, fractional=False, trim="-")


def verdict(scores: Mapping[Choice, Mapping[str, float]], used: Choice, key: Key) -> str:
    """Whether the pool in use beat the plain average; if it is the plain average, whether auto."""
    count = len(key.truths)
    closing = f" The estimates use the rule {used.rule} with {used.weights_name}."
    if used == AVERAGE:
        closing = " The estimates are the plain average."
    if count == 0:
        return f"Without a key, nothing can be learned or tested.{closing}"
    if count < FEWEST_KEY_QUESTIONS:
        return f"A test takes {FEWEST_KEY_QUESTIONS} key questions, not {count}.{closing}"

    tested = AUTO if used == AVERAGE else used
    own, plain = scores[tested], scores[AVERAGE]["score"]
    low, high = own["difference_low"], own["difference_high"]
    finding = "beat" if high < 0 else "did worse than" if low > 0 else "did not clearly beat"
    if max(-low, high) <= NEGLIGIBLE * plain:
        finding = "did about the same as"
    off = "from what happened" if key.outcomes else "off"
    return (
        f"{tested.name[0].upper()}{tested.name[1:]} {finding} the plain average on the {count:,} "
        f"key questions, each pooled without its own truth: typically {typical_miss(own['score'])} "
        f"points {off}, against {typical_miss(plain)}.{'' if used == AUTO else closing}"
    )


def findings(given: Answers, estimates: Floats, learner: Learner, used: Choice) -> list[str]:
    """What the pool in use did, and how good people's ranges were."""
    sentences = []
    if used == AUTO:
        moves = np.abs(estimates - given.mean(given.best))
        sentences.append(
            "Auto learns from the key how to pool. It moved the estimates from the plain average "
            f"by {points(moves.mean())} on average, and by {points(moves.max())} at most."
        )
    if used.weights != "uniform":
        sentences.append(_who_counts(given, learner.weights(given, used)))
    if used == AUTO:
        sentences += _how_auto_pools(learner.method)
    if used.rule == "extremised":
        effect = _effect_of(learner.factor(used), auto.reach_of(learner.key))
        sentences.append(f"Extremising {effect}.")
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


def _how_auto_pools(method: auto.Method) -> list[str]:
    trust, sentences = method.trust, []
    for average, share in zip(auto.AVERAGES, trust.sum(axis=(0, 2)), strict=True):
        if share > CONVINCING:
            sentences.append(f"The kind of average that did best was {average}.")
    effect = _effect_of(auto.mean_factor(trust), method.reach)
    for fault, factors in (("cautious", auto.FACTORS > 1), ("bold", auto.FACTORS < 1)):
        if trust[..., factors].sum() > CONVINCING:
            sentences.append(f"The group was too {fault} on the key, so auto {effect}.")
    return sentences


def _effect_of(factor: float, reach: auto.Reach) -> str:
    """On an example that is halfway out to the farther end of the key's reach."""
    example = expit(max(reach, key=abs) / 2)
    before, after = probability(example), probability(stretch(np.array(example), factor).item())
    if before == after:
        return "changes next to nothing"
    lowest, highest = map(probability, expit(reach))
    return (
        f"turns {before} into about {after} (a factor of {factor:.2f}). That applies only from "
        f"{lowest} to {highest}, which is as far as the key reaches"
    )


def _ranges(given: Answers, key: Key) -> str:
    width = 100 * given.widths[given.widths > 0].mean()
    sentence = f"Ranges were {width:.3g} percentage points wide on average"
    held = key.covered[key.answers.widths > 0]
    if len(held) and not key.outcomes:
        sentence += f", and {held.sum():,.0f} of the {len(held):,} on key questions held the truth"
    return sentence + "."
