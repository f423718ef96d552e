"""Figures of the talk's experiments, and of the guarantees."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from elicit_weigh.model.phrases import kl_with_share
from elicit_weigh.visualization.figures import canvas
from elicit_weigh.visualization.style import GREY, INK, look


def schemes_compared(summary: pd.DataFrame) -> Figure:
    """Mean KL of each scheme, with a panel for each `setting`."""
    settings = summary.groupby("setting", sort=False)
    title = "Linear pooling under four kinds of weights (lower is better)"
    figure, axes = canvas.slide(title, columns=len(settings), sharey=True)
    for ax, (setting, rows) in zip(axes, settings, strict=True):
        colours = [look(scheme).colour for scheme in rows["scheme"]]
        margins = (rows["mean_kl_high"] - rows["mean_kl"]).fillna(0)
        bars = ax.bar(rows["scheme"], rows["mean_kl"], yerr=margins, color=colours, capsize=4)
        values = rows[["mean_kl", "infinite_share"]].to_numpy()
        labels = [kl_with_share(kl, share).replace(" ", "\n", 1) for kl, share in values]
        ax.bar_label(bars, labels, padding=3, fontsize=11)
        ax.grid(axis="x", visible=False)
        canvas.label(ax, title=str(setting))
    axes[0].margins(y=0.1)
    axes[0].set_ylabel("Mean KL, with 95% intervals", fontsize=12)
    return figure


def pull_to_half(pools: pd.DataFrame) -> Figure:
    """Where the linear pool's midpoint lands as the panel grows, for one true probability."""
    figure, (ax,) = canvas.slide("The linear pool's pull towards ½ as the panel grows")
    for scheme, rows in pools.groupby("scheme", sort=False):
        colour, marker, _ = look(str(scheme))
        ax.fill_between(rows["n_experts"], rows["low"], rows["high"], color=colour, alpha=0.15)
        ax.plot(rows["n_experts"], rows["predicted"], color=colour)
        ax.plot(rows["n_experts"], rows["midpoint"], marker, color=colour, label=scheme)
    for level, name in ((pools["true_midpoint"].iloc[0], "the true bin"), (0.5, "½")):
        ax.axhline(level, color=INK, linestyle="--", linewidth=1)
        ax.text(pools["n_experts"].max(), level + 0.006, name, ha="right", fontsize=12)
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    reading = "Points: simulated mean. Lines: the formula. Bands: the middle 80% of questions."
    canvas.label(ax, "Experts", "Midpoint of the pool", reading)
    canvas.legend(figure, [ax])
    return figure


def guarantee_by_size(curves: pd.DataFrame, target: float, title: str) -> Figure:
    """The bounds, the exact chance and a simulation against the number of experts."""
    figure, (wins, misses) = canvas.slide(title, columns=2)
    lines = {"exact": ("-", INK), "chernoff": ("--", "#D55E00"), "hoeffding": (":", GREY)}
    sizes = curves["n_experts"]
    for method, (dashes, colour) in lines.items():
        miss, name = curves[f"miss_{method}"], method.capitalize()
        name += "" if method == "exact" else " bound"
        wins.plot(sizes, 1 - miss, dashes, color=colour, linewidth=2, label=name)
        misses.plot(sizes, miss.clip(lower=1e-300), dashes, color=colour, linewidth=2)
    wins.plot(
        sizes, curves["simulated_win_rate"], "o", color="#56B4E9", label="Simulated", zorder=1
    )
    wins.axhline(target, color=GREY, linewidth=1, label=f"Target {target * 100:.10g}%")
    wins.set_ylim(-0.02, 1.02)
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    misses.set_yscale("log")
    canvas.label(wins, "Experts", "Chance that the true bin wins")
    canvas.label(misses, "Experts", "Chance that it does not (log scale)")
    canvas.legend(figure, [wins])
    return figure
