"""The parts that every Matplotlib figure is made of."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from elicit_weigh.visualization.style import INK


def slide(title: str, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, list[Axes]]:
    """A 16:9 figure and its axes. It avoids pyplot, whose state all visitors would share."""
    size = options.pop("size", (10, 5.625))
    figure = Figure(figsize=size, dpi=160, layout="constrained")
    figure.suptitle(title, fontsize=16, fontweight="bold", color=INK, parse_math=False, wrap=True)
    axes = list(np.ravel(figure.subplots(rows, columns, **options)))
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.grid(color="#e5e7eb")
        ax.set_axisbelow(True)
        ax.tick_params(labelsize=11)
    return figure, axes


def save_figure(figure: Figure, path: Path) -> None:
    """In SVG and PDF, text stays text."""
    with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
        figure.savefig(path)


def label(ax: Axes, x: str = "", y: str = "", title: str = "") -> None:
    for write, words in ((ax.set_xlabel, x), (ax.set_ylabel, y), (ax.set_title, title)):
        if words:
            write(words, fontsize=12, parse_math=False)


def legend(
    figure: Figure, axes: Iterable[Axes], title: str | None = None, most_columns: int = 7
) -> None:
    """One legend under the figure, with each label once."""
    entries: dict[str, Any] = {}
    for ax in axes:
        handles, names = ax.get_legend_handles_labels()
        entries.update(zip(names, handles, strict=True))
    key = figure.legend(
        entries.values(),
        entries.keys(),
        loc="outside lower center",
        ncols=min(len(entries), most_columns),
        frameon=False,
        fontsize=12,
        title=title,
    )
    key.get_title().set_multialignment("center")
    for text in (*key.get_texts(), key.get_title()):
        text.set_parse_math(False)


def number_axis(ax: Axes, values: pd.Series) -> None:
    """Span all the values, even those with nothing drawn; on a log scale if they range widely."""
    ax.update_datalim([(values.min(), 0), (values.max(), 0)], updatey=False)
    if 0 < 40 * values.min() < values.max():
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,g}")
    elif pd.api.types.is_integer_dtype(values):
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))


def name_axis(ax: Axes, names: Sequence[Any]) -> None:
    tilt: dict[str, Any] = {"rotation": 30, "ha": "right"} if len(names) > 3 else {}
    ax.set_xticks(range(len(names)), [shorten(name) for name in names], parse_math=False, **tilt)
    ax.set_xlim(-0.5, len(names) - 0.5)


def shorten(value: Any) -> str:
    """A long list of competencies or file name, cut in the middle to fit."""
    text = str(value)
    return text if len(text) <= 28 else f"{text[:14]}…{text[-13:]}"
