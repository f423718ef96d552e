"""Drawing scores, so that a mean of finite KL values never hides what it leaves out.

A KL point is filled if none of its values was infinite, and hollow if a trace was. Beyond a
trace the mean would flatter, so it is not drawn, and hit rate and distance lead the figure.
"""

import math
from collections.abc import Callable, Container
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from elicit_weigh.model.declarations import fields
from elicit_weigh.model.phrases import TRACE
from elicit_weigh.model.results.verdicts import OF_EXPERTS, error_measure, is_wide
from elicit_weigh.visualization.figures import canvas
from elicit_weigh.visualization.style import Look, look

TITLES = {
    "mean_kl": "Mean KL\n(lower is better)",
    "kl_difference": "KL minus uniform's\n(below 0 is better)",
    "hit_rate": "Hit rate\n(higher is better)",
    "hit_difference": "Hits minus uniform's\n(above 0 is better)",
    "mean_distance": "Mean distance\n(lower is better)",
    "infinite_share": "Share of infinite KL\n(lower is better)",
    "pool_width": "Width of the pool in bins\n(a wider one hits more easily)",
    "covered_rate": "Covered\n(with the margin)",
    "mean_width": "Width with the margin\n(narrower is better)",
} | OF_EXPERTS
INTERVALS = "Means with 95% intervals across panels."


def is_gap(score: str) -> bool:
    return score.endswith(("_difference", "_contrast"))


def is_share(score: str) -> bool:
    """Whether it is drawn in percent, as distances are too."""
    return not score.startswith(("mean_kl", "kl_", "camps", "pool_width"))


def leading_scores(summary: pd.DataFrame) -> list[str]:
    """The scores to draw, the most telling first."""
    if error_measure(summary) == "mean_kl":
        return ["mean_kl"]
    if is_wide(summary):
        return ["hit_rate", "pool_width", "mean_distance"]
    no_mean = (summary["infinite_share"] > TRACE).all()
    return ["hit_rate", "mean_distance", "infinite_share" if no_mean else "mean_kl"]


def share_left_out(summary: pd.DataFrame, score: str) -> pd.Series:
    """The share of infinite values that each row's score leaves out."""
    columns = {"kl_difference": "larger_infinite_share", "mean_kl_contrast": "infinite_share"}
    column = (columns | {"mean_kl": "infinite_share"}).get(score)
    return summary[column] if column else pd.Series(0.0, summary.index)


def key_to_infinities(summary: pd.DataFrame) -> str:
    shares = summary["infinite_share"].dropna()
    if not shares.any():
        return "No KL value was infinite."
    if (shares > TRACE).all():
        return f"No mean KL is drawn, since over {TRACE:.0%} of its values are infinite."
    words = "The KL means shown have no infinite values."
    if most := math.ceil(shares[shares <= TRACE].max() * 1000) / 1000:
        words = f"Hollow KL marks leave out up to {most:.1%} infinite values, others none."
    return words + (f" None is drawn beyond {TRACE:.0%} infinite." if shares.max() > TRACE else "")


def key_to(summary: pd.DataFrame, scores: Container[str]) -> str:
    return INTERVALS + (f"\n{key_to_infinities(summary)}" if "mean_kl" in scores else "")


def axis_name(column: str) -> str:
    field = fields().get(column)
    return field.title if field and field.title else {"scheme": "Weights"}.get(column, column)


def titled(scores: list[str]) -> dict[str, str]:
    return {score: TITLES[score] for score in scores}


def score_grid(
    summary: pd.DataFrame, x: str, column: str, title: str, scores: dict[str, str] | None = None
) -> Figure:
    """A row of axes for each score, by its title, and a column for each value in `column`."""
    scores = scores or titled(leading_scores(summary))
    groups = summary.groupby(column, sort=False)
    size = max(10, 1 + 2.1 * len(groups)), max(5.625, 1.8 + 2.3 * len(scores))
    sharey = "row" if len(scores) > 1 else False
    figure, axes = canvas.slide(title, len(scores), len(groups), size=size, sharey=sharey)
    for place, (name, rows) in enumerate(groups):
        stack = axes[place :: len(groups)]
        for ax, score in zip(stack, scores, strict=True):
            draw_score(ax, rows, x, score)
            canvas.label(ax, y=scores[score] if place == 0 else "")
            ax.tick_params(labelbottom=ax is stack[-1])
        canvas.label(stack[0], title=str(name))
        canvas.label(stack[-1], axis_name(x))
    canvas.legend(figure, axes, key_to(summary, scores))
    return figure


def draw_score(
    ax: Axes,
    summary: pd.DataFrame,
    x: str,
    score: str,
    by: str = "scheme",
    looks: Callable[[Any], Look] = look,
) -> None:
    """A line per scheme with its 95% band; for named values of x, points with error bars."""
    numeric = pd.api.types.is_numeric_dtype(summary[x])
    names = [] if numeric else list(summary[x].unique())
    groups = (summary.sort_values(x, kind="stable") if numeric else summary).groupby(by, sort=False)
    for place, (group, rows) in enumerate(groups):
        colour, marker, _ = looks(group)
        style: dict[str, Any] = {"color": colour, "marker": marker}
        style["markersize"] = 6 if len(rows) <= 25 else 4
        left_out = share_left_out(rows, score)
        values = rows.reindex(columns=[score, f"{score}_low", f"{score}_high"]).to_numpy(float)
        if not is_gap(score):  # with few panels, an interval can pass what is possible
            values = values.clip(0, 1 if is_share(score) else None)
        mean, low, high = np.where(left_out > TRACE, np.nan, values.T)
        if numeric:
            at = rows[x]
            ax.plot(at, mean, label=str(group), **style)
            ax.fill_between(at, low, high, color=colour, alpha=0.2, linewidth=0)
        else:
            at = rows[x].map(names.index) + 0.7 * ((place + 0.5) / len(groups) - 0.5)
            margins = mean - low, high - mean
            ax.errorbar(at, mean, margins, linestyle="none", label=str(group), **style)
        ax.plot(at[left_out > 0], mean[left_out > 0], ls="none", mfc="white", zorder=3, **style)
    if is_gap(score):
        ax.axhline(0, color="grey", linewidth=0.8, zorder=1)
    if is_share(score):
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    if numeric:
        canvas.number_axis(ax, summary[x])
    else:
        canvas.name_axis(ax, names)
