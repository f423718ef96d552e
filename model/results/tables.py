"""The one table of scores, in words. The terminal and the page both show it."""

from collections.abc import Container
from typing import Any

import pandas as pd

from elicit_weigh.model.phrases import TRACE, decimals_apart, kl_with_share, percent, points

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
