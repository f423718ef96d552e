"""Figures of a sweep, chosen by what was swept."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from elicit_weigh.model.phrases import TRACE
from elicit_weigh.model.results.verdicts import OF_EXPERTS, is_wide
from elicit_weigh.visualization.figures import canvas
from elicit_weigh.visualization.figures.scores import (
    TITLES,
    axis_name,
    draw_score,
    is_gap,
    is_share,
    key_to,
    key_to_infinities,
    leading_scores,
    score_grid,
    share_left_out,
)
from elicit_weigh.visualization.style import MARKERS, Look, look

MOST_SLICES = 8  # of a grid with three or more swept parameters
MOST_VALUES = 8  # of a second parameter, as lines or columns; more need a heat map


def describe(labels: Mapping[Any, Any]) -> str:
    return ", ".join(f"{name} = {canvas.shorten(value)}" for name, value in labels.items())


def of_uniform(rows: pd.DataFrame, score: str, by: list[str]) -> pd.Series:
    """Beside each row, the score of uniform weights in its group; NaN if they were not run."""
    uniform = rows[score].where(rows["scheme"] == "uniform")
    return uniform.groupby([rows[name] for name in by]).transform("max")


def sweep_figures(
    summary: pd.DataFrame, swept: list[str], leading: str, baseline: str = ""
) -> Iterator[tuple[str, Figure]]:
    """One figure for up to two parameters, and one per slice of the grid for more."""
    scores = _scores(summary, leading, baseline)
    if leading in OF_EXPERTS:  # these are the same under every scheme
        summary = summary.drop_duplicates("setting").assign(scheme="any weights")
    sizes = summary[swept].nunique()
    numeric = summary[swept].select_dtypes("number")
    varied = [name for name in swept if sizes[name] > 1]
    varied.sort(key=lambda name: (name not in numeric, -sizes[name]))
    if len(varied) < 2:
        x = varied[0] if varied else "scheme"
        yield "lines", _lines(summary, x, "scheme", scores, axis_name(x))
        return
    x, y, *others = varied
    slices: Any = summary.groupby(others, sort=False) if others else [((), summary)]
    for number, (values, rows) in enumerate(itertools.islice(slices, MOST_SLICES), 1):
        fixed = describe(dict(zip(others, values, strict=True)))
        title = f"{axis_name(x)} and {axis_name(y).lower()}" + (f" ({fixed})" if fixed else "")
        suffix = f"_{number}" if others else ""
        names = [describe({y: v}) if y in numeric else canvas.shorten(v) for v in rows[y]]
        named = rows.assign(value=names)
        if sizes[y] > MOST_VALUES:
            yield f"heat_map{suffix}", _heat_maps(rows, x, y, scores, title)
        elif rows["scheme"].nunique() == 1:
            yield f"lines{suffix}", _lines(named, x, "value", scores, title)
        else:
            yield f"lines{suffix}", score_grid(named, x, "value", title, scores)


def _scores(summary: pd.DataFrame, leading: str, baseline: str) -> dict[str, str]:
    """The scores to draw, with their titles: the leading one, its contrasts, and those it needs."""
    scores, titles = [leading], dict(TITLES)
    if baseline:
        scores.append(f"{leading}_contrast")
        titles[scores[-1]] = f"The same, less that at\n{baseline}"
    difference = {"mean_kl": "kl_difference", "hit_rate": "hit_difference"}.get(leading)
    if difference and summary.loc[summary["scheme"] != "uniform", difference].notna().any():
        scores.append(difference)
    scores += ["hit_rate", *leading_scores(summary)] if difference else []
    scores += ["pool_width"] if difference and is_wide(summary) else []
    scores += ["mean_width", "covered_rate"] if "mean_width" in summary else []
    scores += ["camps"] if "camps" in summary and summary["camps"].max() > 1 else []
    return {score: titles[score] for score in scores}


def _lines(summary: pd.DataFrame, x: str, by: str, scores: dict[str, str], title: str) -> Figure:
    """A pair of axes per score, with a line for each scheme or each value."""
    values = summary[by].unique()
    shades = colormaps["viridis"](np.linspace(0, 0.88, len(values)))
    looks = {
        value: look(value) if by == "scheme" else Look(tuple(shade), marker, "")
        for value, shade, marker in zip(values, shades, itertools.cycle(MARKERS))
    }
    rows, height = (1, 5) if len(scores) <= 3 else (2, 8)
    figure, axes = canvas.slide(title, rows, -(-len(scores) // rows), size=(12, height))
    for ax, score in zip(axes, scores, strict=False):
        draw_score(ax, summary, x, score, by, looks.__getitem__)
        canvas.label(ax, axis_name(x), title=scores[score])
    for spare in axes[len(scores) :]:
        spare.remove()
    canvas.legend(figure, axes[:1], key_to(summary, scores), most_columns=5)
    return figure


def _heat_maps(summary: pd.DataFrame, x: str, y: str, scores: dict[str, str], title: str) -> Figure:
    """A row of maps per score, and a column per scheme."""
    schemes = summary.groupby("scheme", sort=False)
    size = max(8, 2.5 + 2.6 * len(schemes)), 1.5 + 2.5 * len(scores)
    figure, axes = canvas.slide(title, len(scores), len(schemes), size=size)
    across, up = (
        pd.Index(np.unique(v) if pd.api.types.is_numeric_dtype(v) else v.unique())
        for v in (summary[x], summary[y])
    )
    for score, row in zip(scores, np.reshape(np.array(axes), (len(scores), -1)), strict=True):
        left_out = share_left_out(summary, score)
        shown = summary[score].mask(left_out > TRACE)
        norm, colours = (CenteredNorm(), "PuOr") if is_gap(score) else (Normalize(), None)
        norm.autoscale(shown.dropna())
        for ax, (scheme, rows) in zip(row, schemes, strict=True):
            places = up.get_indexer(pd.Index(rows[y])), across.get_indexer(pd.Index(rows[x]))
            cells = np.full((len(up), len(across)), np.nan)
            cells[places] = shown[rows.index]
            image = ax.imshow(cells, colours, norm, aspect="auto", origin="lower")
            trace = left_out[rows.index].between(0, TRACE, inclusive="right").to_numpy()
            ax.scatter(places[1][trace], places[0][trace], 12, "white", edgecolors="black")
            for axis, values, tilt in ((ax.xaxis, across, 90), (ax.yaxis, up, 0)):
                ticks = range(0, len(values), len(values) // 7 + 1)
                names = [canvas.shorten(values[tick]) for tick in ticks]
                axis.set_ticks(ticks, names, rotation=tilt, parse_math=False)
            ax.grid(visible=False)
            canvas.label(
                ax, axis_name(x), axis_name(y), str(scheme) if score == next(iter(scores)) else ""
            )
            ax.label_outer()
        shares = PercentFormatter(1) if is_share(score) else None
        figure.colorbar(image, ax=row, label=scores[score], format=shares)
    figure.supxlabel(key_to_infinities(summary), fontsize=11)
    return figure
