"""The key: folds that keep a truth away from its own pool, and how pools did on them.

Pools are (lower end, estimate and upper end; key question) arrays.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from elicit_weigh.agents.arrays import Floats, Ints
from elicit_weigh.model.aggregation.answers import Answers
from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.scoring import score
from elicit_weigh.model.results.summary import margin_of_mean

FEWEST_FOLDS, MOST_FOLDS = 5, 20
AFFORDABLE_ANSWERS = 2_000_000  # to learn from, over all folds
FEWEST_KEY_QUESTIONS = 3
CALIBRATION_GROUPS = 5


@dataclass
class Key:
    """Questions whose truth is known, with the answers to them. It may be empty."""

    answers: Answers
    truths: Floats

    @property
    def outcomes(self) -> bool:
        """Whether the truths say what happened, 0 or 1, and not how likely it was."""
        return len(self.truths) > 0 and bool(np.isin(self.truths, (0, 1)).all())

    @property
    def covered(self) -> Floats:
        """1 for each answer that holds the truth. An outcome cannot say whether a range did."""
        (lower, upper), truths = self.answers.ends, self.truths[self.answers.question]
        return np.where(self.outcomes, np.nan, (lower <= truths) & (truths <= upper))


def whole_key(answers: Answers, truths: Floats) -> Key:
    known = np.flatnonzero(~np.isnan(truths))
    return Key(answers.about(known), truths[known])


def folds(answers: Answers, truths: Floats, most: int = MOST_FOLDS) -> Iterator[tuple[Key, Ints]]:
    """The key's questions dealt into folds, each with the key of the others to learn from."""
    known = np.flatnonzero(~np.isnan(truths))
    affordable = np.clip(AFFORDABLE_ANSWERS // max(len(answers.best), 1), FEWEST_FOLDS, MOST_FOLDS)
    count = min(len(known), affordable, most)
    dealt = sorted(known, key=answers.questions.__getitem__)  # so that row order plays no part
    for fold in range(count):
        held_out = np.sort(dealt[fold::count])
        others = np.setdiff1d(known, held_out)
        yield Key(answers.about(others), truths[others]), held_out


def squared_error(pools: Floats, key: Key) -> float:
    """The estimates' mean squared error, which for outcomes is Brier's score."""
    return float(((pools[1] - key.truths) ** 2).mean())


def difference(pools: Floats, baseline: Floats, key: Key) -> dict[str, float]:
    """The squared error less a baseline's, with its 95% interval. Below 0 is better."""
    gaps = ((pools[1] - key.truths) ** 2 - (baseline[1] - key.truths) ** 2).round(14)
    variance = gaps.var()
    if key.outcomes:
        # A bold pool wins a little on most questions and loses much on an upset. A short key may
        # hold no upset, so allow at least for those that the panel itself expects.
        chance = key.answers.mean(key.answers.best)
        swing = 2 * (pools[1] - baseline[1])
        variance = max(variance, (swing**2 * chance * (1 - chance)).mean())
    enough = len(gaps) >= FEWEST_KEY_QUESTIONS
    mean, margin = gaps.mean(), margin_of_mean(variance, len(gaps)) if enough else np.nan
    return {"difference": mean, "difference_low": mean - margin, "difference_high": mean + margin}


def compare(plain: Floats, weighted: Floats, key: Key, bins: Bins) -> dict[str, float]:
    """One rule's scores with equal and with other weights."""
    row = {}
    for kind, pools in (("plain", plain), ("weighted", weighted)):
        row[f"{kind}_score"] = squared_error(pools, key)
        if not key.outcomes:
            lower, estimate, upper = pools
            kl, hit = score(np.array([[lower], [upper]]), key.truths, bins)
            # A pool of points is a point, which holds no truth: its bin may.
            in_true_bin = bins.locate(estimate) == bins.locate(key.truths)
            row[f"{kind}_hit_rate"] = (hit | in_true_bin).mean()
            row[f"{kind}_mean_kl"] = pd.Series(kl[np.isfinite(kl)]).mean()
            row[f"{kind}_infinite_share"] = np.isinf(kl).mean()
    return row | difference(weighted, plain, key)


def calibration(estimates: Floats, outcomes: Floats) -> pd.DataFrame:
    """For groups of like estimates: their mean, and how often it happened, with a 95% interval."""
    groups = pd.DataFrame({"said": estimates, "happened": outcomes}).groupby(
        Bins(CALIBRATION_GROUPS).locate(estimates)
    )
    table, count = groups.mean(), groups.size()
    yes = table["happened"] * count
    return table.assign(
        questions=count,
        low=np.minimum(betaincinv(yes + 0.5, count - yes + 0.5, 0.025), table["happened"]),
        high=np.maximum(betaincinv(yes + 0.5, count - yes + 0.5, 0.975), table["happened"]),
    )
