"""Figures of one setting."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from elicit_weigh.model.aggregation.bins import Bins
from elicit_weigh.model.aggregation.scoring import distance
from elicit_weigh.model.phrases import kl_with_share
from elicit_weigh.model.results.opinion import SHARES
from elicit_weigh.model.results.verdicts import OF_EXPERTS
from elicit_weigh.visualization.figures import canvas
from elicit_weigh.visualization.figures.scores import (
    TITLES,
    draw_score,
    key_to,
    key_to_infinities,
    leading_scores,
)
from elicit_weigh.visualization.style import INK, look

SHOWN_STEPS = 100
SHOWN_MEANS = 50


def kl_by_step(rows: pd.DataFrame, n_bins: int | None = None, caption: str = "") -> Figure:
    """Running means and the latest KL values, from the model's table. Distances need `n_bins`."""
    schemes = [name.removeprefix("kl_") for name in rows.columns if name.startswith("kl_")]
    running = pd.concat([_running_means(rows, scheme, n_bins) for scheme in schemes])
    final = running.groupby("scheme", sort=False).tail(1)
    # A name carries its scheme's final mean, with the share that the mean leaves out.
    names = {
        scheme: f"{scheme}: KL {kl_with_share(mean, share)}"
        for scheme, mean, share in final[["scheme", "mean_kl", "infinite_share"]].to_numpy()
    }
    looks = {name: look(scheme) for scheme, name in names.items()}
    running["scheme"] = running["scheme"].map(names)

    scores = [score for score in leading_scores(final)[:2] if score in running]
    title = "\n".join(["How far is the pool from the truth?", *textwrap.wrap(caption, 80)[:3]])
    figure, axes = canvas.slide(title, columns=len(scores) + 1)
    for ax, score in zip(axes, scores, strict=False):
        draw_score(ax, running, "step", score, looks=looks.__getitem__)
        ax.set_xscale("linear")
        scored = "each question's last round" if rows["round"].any() else "the questions so far"
        canvas.label(ax, "Step", TITLES[score], f"Over {scored}")
    _latest_steps(axes[-1], rows.tail(SHOWN_STEPS), schemes)
    key = key_to_infinities(running) if "mean_kl" in scores else None
    canvas.legend(figure, axes, key, most_columns=2 if len(schemes) == 4 else 3)
    return figure


def _running_means(rows: pd.DataFrame, scheme: str, n_bins: int | None) -> pd.DataFrame:
    """One scheme's means at the ends of some evenly spaced questions."""
    rows = rows[rows["round"] == rows["round"].max()]
    means = {name: rows[f"{name}_{scheme}"] for name in ("mean_kl", "infinite_share", "hit_rate")}
    if n_bins is not None:
        pools = rows[[f"lower_{scheme}", f"upper_{scheme}"]].to_numpy().T
        distances = distance(pools, rows["truth"].to_numpy(), Bins(n_bins))
        means["mean_distance"] = pd.Series(distances, rows.index).expanding().mean()
        means["pool_width"] = (
            pd.Series((pools[1] - pools[0]) * n_bins, rows.index).expanding().mean()
        )
    shown = np.unique(np.linspace(len(rows) - 1, 0, SHOWN_MEANS, endpoint=False).astype(int))
    return pd.DataFrame(means).iloc[shown].reset_index(names="step").assign(scheme=scheme)


def _latest_steps(ax: Axes, last: pd.DataFrame, schemes: list[str]) -> None:
    for place, scheme in enumerate(schemes):
        colour, marker, _ = look(scheme)
        kl, infinite = last[f"kl_{scheme}"], np.isinf(last[f"kl_{scheme}"])
        ax.plot(kl.mask(infinite), color=colour, marker=marker, markersize=3, linewidth=0.8)
        if infinite.any():  # Matplotlib is slow to set its first formula
            top = last.index[infinite], np.full(infinite.sum(), 1 - 0.02 * place)
            along_the_top = ax.get_xaxis_transform()
            ax.scatter(*top, 70, colour, marker=r"$\infty$", clip_on=False, transform=along_the_top)
    ax.margins(y=0.15)
    ax.set_ylim(bottom=-0.02 * ax.get_ylim()[1])
    canvas.label(ax, "Step", "KL in nats (∞ is marked at the top)", f"The last {len(last)} steps")


def kl_by_round(summary: pd.DataFrame) -> Figure:
    """What talk does to the pool and to the experts, from a summary by round."""
    scores = leading_scores(summary)
    rows, height = (1, 5.625) if len(scores) == 1 else (2, 8)
    figure, (*pools, experts) = canvas.slide("What does talk change?", rows, 2, size=(10, height))
    for ax, score in zip(pools, scores, strict=True):
        draw_score(ax, summary, "round", score)
        canvas.label(ax, "Round of talk", TITLES[score], "The pool")
    rounds = summary.drop_duplicates("round")
    for name, line in zip(SHARES, ("-", "o--", "x:"), strict=True):
        shares = rounds["round"], rounds[name]
        experts.plot(*shares, line, color=INK, fillstyle="none", label=OF_EXPERTS[name])
    experts.set_ylim(0, 1.02)
    experts.yaxis.set_major_formatter(PercentFormatter(1))
    experts.legend(fontsize=11)
    canvas.number_axis(experts, rounds["round"])
    canvas.label(experts, "Round of talk", "Share", "The experts")
    canvas.legend(figure, pools, key_to(summary, scores))
    return figure
