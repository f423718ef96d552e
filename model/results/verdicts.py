"""Scores in words, as the terminal and the page both show them, and which weights did best.

Schemes are compared on two measures, the hits and the error. One beats another if it is clearly
better on one and not clearly worse on the other. "Clearly" means that the 95% interval of their
paired differences leaves out 0.
"""

import itertools
from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import TIE
from elicit_weigh.model.phrases import TRACE, decimals_apart, kl_with_share, listed, percent, points
from elicit_weigh.model.results.summary import margin_of_mean

HEADINGS = {
    "hit_rate": "Hits",
    "mean_distance": "Distance",
    "mean_kl": "Mean KL",
    "covered_rate": "Covered",
    "mean_width": "Width",
}
OF_EXPERTS = {  # with a network
    "share_correct": "On the true bin",
    "agreement": "On the most popular bin",
    "neighbour_agreement": "Neighbours who agree",
    "camps": "Camps",
    "own_distance": "An expert's own distance",
    "belief_spread": "Spread of beliefs",
}
IN_POINTS = ("mean_distance", "mean_width", "own_distance", "belief_spread")
NAMES = {"mean_distance": "distance", "mean_kl": "mean KL"}  # of the errors, within a sentence
MEANINGS = {
    "hit_rate": "A hit is a pool that holds the truth.",
    "mean_distance": "Distance runs from a pool's middle to the true bin's.",
    "mean_kl": "KL (Kullback–Leibler) is a penalty for missing the true bin: 0 is perfect, and it "
    "is ∞ if a pool wrongly reaches 0% or 100%.",
    "covered_rate": "A question is covered if the pool, with its margin, holds the truth.",
    "mean_width": "Width counts the margin, which is learned from earlier misses.",
}


def error_measure(means: pd.DataFrame) -> str:
    """What the error goes by: mean KL, unless that leaves out more than a trace of questions."""
    return "mean_distance" if (means["infinite_share"] > TRACE).any() else "mean_kl"


def is_wide(means: pd.DataFrame) -> bool:
    """Whether any pools are wider or narrower than a bin, which changes what a hit is worth."""
    return "pool_width" in means and bool(((means["pool_width"] - 1).abs() > 1e-6).any())


def score_table(means: pd.DataFrame) -> pd.DataFrame:
    """A row for each row of mean scores, such as a summary's."""
    return pd.DataFrame(
        {HEADINGS[score]: cells(means, score) for score in HEADINGS if score in means}
    )


def meanings(scores: Container[Any]) -> str:
    return " ".join(words for score, words in MEANINGS.items() if score in scores)


def cells(means: pd.DataFrame, score: str) -> "pd.Series[str]":
    values = means[score]
    if score == "mean_kl":
        decimals = decimals_apart(values.where(means["infinite_share"] <= TRACE), 3, 4)
        pairs = zip(values, means["infinite_share"], strict=True)
        return pd.Series([kl_with_share(*pair, decimals) for pair in pairs], means.index)
    if score in IN_POINTS:
        return values.map(points)
    if score == "camps":
        return values.map("{:.1f}".format)
    if score == "hit_rate" and is_wide(means):
        return values.map(percent) + means["pool_width"].map(" ({:.1f} bins wide)".format)
    return values.map(percent)


def clear_sign(gaps: Any) -> int:
    """−1 or 1 if the mean of paired differences is clearly below or above 0, and otherwise 0."""
    gaps = np.asarray(gaps, float)
    gaps = gaps[np.isfinite(gaps)]
    if len(gaps) < 2 or abs(gaps.mean()) <= margin_of_mean(gaps.var(), len(gaps)) + TIE:
        return 0
    return 1 if gaps.mean() > 0 else -1


class Contest:
    """Schemes on the same trials, from a row of scores for each `panel` and `scheme`."""

    def __init__(self, panels: pd.DataFrame) -> None:
        self.means = panels.groupby("scheme").mean(numeric_only=True)
        self.schemes, self.error = list(self.means.index), error_measure(self.means)
        compared = {"mean_kl": "shared_kl"}.get(self.error, self.error)
        self._hits = panels.pivot(index="panel", columns="scheme", values="hit_rate")
        self._errors = panels.pivot(index="panel", columns="scheme", values=compared)

    def leads(self, scheme: str, other: str) -> tuple[int, int]:
        """On hits and on error: 1 if the scheme is clearly better, −1 if worse, and otherwise 0."""
        return (
            clear_sign(self._hits[scheme] - self._hits[other]),
            clear_sign(self._errors[other] - self._errors[scheme]),
        )

    def beats(self, scheme: str, other: str) -> bool:
        return sum(self.leads(scheme, other)) > 0

    def best(self) -> str | None:
        """The scheme that beats all the rest, if there is one."""
        for scheme in self.schemes:
            if all(self.beats(scheme, other) for other in self.schemes if other != scheme):
                return str(scheme)
        return None

    def verdict(self) -> str:
        hits, errors = cells(self.means, "hit_rate"), cells(self.means, self.error)
        error = NAMES[self.error]
        if len(self.schemes) == 1:
            (only,) = self.schemes
            return f"With {only} weights, hits were {hits[only]} and the {error} {errors[only]}."
        if len(self._hits) == 1:
            return "One panel is too few to call any scheme best: run more panels."

        if best := self.best():
            others = self.means[self.error].drop(best)
            rival = "uniform" if "uniform" in others else str(others.idxmin())
            return (
                f"{best.capitalize()} weights did best: {hits[best]} hits, against {hits[rival]} "
                f"with {rival} weights, and a {error} of {errors[best]}, against {errors[rival]}."
            )
        leaders = self._leaders()
        for one, other in itertools.permutations(leaders, 2):
            if self.leads(one, other) == (1, -1):
                return (
                    f"No scheme is best, since the measures disagree. {one.capitalize()} weights "
                    f"led on hits, with {hits[one]} against {hits[other]}. {other.capitalize()} "
                    f"weights led on {error}, with {errors[other]} against {errors[one]}."
                )
        return f"No scheme is clearly best: {listed(sorted(leaders))} are too close to call."

    def _leaders(self) -> list[str]:
        """Those that no scheme beats, and those that they do not beat, with the most hits first."""
        everyone = self.means.sort_values("hit_rate", ascending=False, kind="stable").index.tolist()
        unbeaten = [s for s in everyone if not any(self.beats(other, s) for other in everyone)]
        return [s for s in everyone if not any(self.beats(other, s) for other in unbeaten)]
