"""A pooled survey's figures, none of which shows a name."""

import textwrap
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.special import expit, logit

from elicit_weigh.agents.arrays import Floats
from elicit_weigh.model.aggregation.margins import widened
from elicit_weigh.model.survey.key import calibration
from elicit_weigh.model.survey.learner import AUTO, AVERAGE, OPTIMAL, Choice
from elicit_weigh.model.survey.pooling import Survey
from elicit_weigh.visualization.figures import canvas
from elicit_weigh.visualization.figures.labels import fonts_for, short_labels
from elicit_weigh.visualization.style import GREY, INK, look

MOST_QUESTIONS = 30
MOST_ANSWERS = 150  # per question, evenly spaced in rank
LINE = 44  # characters in a line of a label, which has two
PALE, MARGIN = "#9ca3af", "#fde8d7"
RARE = 0.01  # an estimate this near 0 or 1 would be a smudge on an even scale


def survey_figures(survey: Survey) -> dict[str, Callable[[], Figure]]:
    """How to draw each figure that suits a survey, by its file's name."""
    figures = {"pools.png": lambda: answers_and_pools(survey)}
    if survey.outcomes:
        figures["calibration.png"] = lambda: calibration_plot(survey)
    return figures


def answers_and_pools(survey: Survey) -> Figure:
    """A row per question: the answers, the pools side by side, and any truth."""
    pooled = survey.pooled.head(MOST_QUESTIONS)
    rows = np.arange(len(pooled))
    title = "Answers and pools"
    if len(pooled) < len(survey.pooled):
        title += f" (the first {len(pooled)} of {len(survey.pooled):,} questions)"
    figure, (ax,) = canvas.slide(title, size=(12, 2 + 0.5 * len(pooled)))

    for row in rows:
        answers = survey.answers[survey.answers["question"] == row].sort_values(["best", "lower"])
        step = len(answers) // MOST_ANSWERS + 1
        lower, best, upper = answers[["lower", "best", "upper"]].to_numpy()[::step].T
        height = row - 0.42 + 0.26 * (np.arange(len(best)) * 0.618 % 1)  # scattered, not random
        ax.hlines(height, lower, upper, color=PALE, linewidth=0.6, alpha=0.6)
        ax.scatter(best, height, 9, PALE, label="an answer")
    offsets = np.linspace(-0.02, 0.38, len(survey.side_by_side))
    for offset, (choice, pools) in zip(offsets, survey.side_by_side.items(), strict=True):
        lower, estimate, upper = pools[:, rows]
        style = _style(choice)
        ax.hlines(rows + offset, lower, upper, color=style["color"], linewidth=2)
        ax.plot(estimate, rows + offset, linestyle="none", markersize=6, **style)
    if pooled["margin"].notna().any():
        left, right = widened(*pooled[["estimate", "estimate", "margin"]].to_numpy().T)
        band = "the estimate's margin,\nfor questions like the key's"
        ax.barh(rows, right - left, 0.9, left, color=MARGIN, zorder=0, label=band)
    if pooled["truth"].notna().any():
        ax.vlines(pooled["truth"], rows - 0.42, rows + 0.42, INK, lw=2, label="truth")

    for row in rows[pooled["split"]]:
        ax.text(1.01, row, "split", va="center", weight="bold", transform=ax.get_yaxis_transform())

    _label_rows(ax, pooled["question"].tolist())
    ax.grid(axis="y", visible=False)
    ax.hlines(rows + 0.5, 0, 1, "#e5e7eb", linewidth=0.8, transform=ax.get_yaxis_transform())
    ax.set_ylim(len(pooled) - 0.5, -0.5)
    _scale(ax, pooled["estimate"].to_numpy())
    canvas.legend(figure, [ax])
    return figure


def _scale(ax: Axes, estimates: Floats) -> None:
    """Even, or stretched near 0% and 100% if some estimate is rare."""
    gaps = [side.min(initial=1, where=side > 0) for side in (estimates, 1 - estimates)]
    if min(gaps) >= RARE:
        ax.set_xlim(-0.02, 1.02)
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        canvas.label(ax, "Probability")
        return
    # Log-odds, eased at each end so that 0% and 100% still have a place.
    low, high = np.clip(np.divide(gaps, 20), 1e-9, RARE)
    span = 1 + low + high
    there_and_back = lambda p: logit((p + low) / span), lambda x: expit(x) * span - low
    ax.set_xscale("function", functions=there_and_back)
    tenths = 10.0 ** np.arange(-1, -9, -1 if low * high > 1e-9 else -2)
    ticks = [0, 0.5, 1, *tenths[tenths > 3 * low], *(1 - tenths[tenths > 3 * high])]
    ax.set_xticks(ticks, [f"{100 * tick:.8f}".rstrip("0").rstrip(".") + "%" for tick in ticks])
    ax.set_xlim(-low / 4, 1 + high / 4)
    canvas.label(ax, "Probability, on a scale that is stretched near 0% and 100%")


def calibration_plot(survey: Survey) -> Figure:
    """What each pool said beside how often it happened, for a key of outcomes."""
    known = survey.pooled["truth"].notna().to_numpy()
    outcomes = survey.pooled["truth"].to_numpy()[known]
    count = len(survey.side_by_side)
    title = "Did things happen as often as the pools said?"
    figure, axes = canvas.slide(title, 1, count, size=(11, 4.8), sharex=True, sharey=True)
    for ax, (choice, (_, estimates, _)) in zip(axes, survey.side_by_side.items(), strict=True):
        groups, style = calibration(estimates[known], outcomes), _style(choice)
        ax.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="as often as said")
        ax.vlines(groups["said"], groups["low"], groups["high"], PALE, label="95% interval")
        ax.plot(groups["said"], groups["happened"], color=style["color"], marker=style["marker"])
        ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1])
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        canvas.label(ax, "Estimate", "Happened" if ax is axes[0] else "", choice.name)
    canvas.legend(figure, axes, f"Each point groups like estimates, of {known.sum():,} in all")
    return figure


def _style(choice: Choice) -> dict[str, Any]:
    """The plain average and the talk's weights look as they do in simulations."""
    if choice in (AVERAGE, OPTIMAL):
        colour, marker, _ = look(choice.weights)
    else:
        colour, marker = ("#D55E00", "P") if choice == AUTO else ("#009E73", "X")
    return {"color": colour, "marker": marker, "label": textwrap.fill(choice.name, 18)}


def _label_rows(ax: Axes, questions: list[str]) -> None:
    """A question that no font here can draw goes by its number, as in the table."""
    wide = "W" in map(unicodedata.east_asian_width, "".join(questions))
    line = LINE * 3 // 5 if wide else LINE
    labels, fonts = [], []
    for number, text in enumerate(short_labels(questions, 2 * line - 10), start=1):
        font, lines = fonts_for(text), textwrap.fill(f"{number}. {text}", line)
        labels.append(lines if font else f"Question {number}")
        fonts.append(font)
    ax.set_yticks(range(len(labels)), labels, parse_math=False, fontsize=10)
    for label, font in zip(ax.get_yticklabels(), fonts, strict=True):
        if font:
            label.set_fontfamily(font)
