"""A finished sweep's summary and figures, its verdict, and its scores in one table."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import TIE
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.results.cautions import cautions
from elicit_weigh.model.results.summary import summarise
from elicit_weigh.model.results.verdicts import HEADINGS, OF_EXPERTS, Contest, cells, meanings
from elicit_weigh.runs.output import replacing
from elicit_weigh.runs.reports import terminal
from elicit_weigh.runs.sweep.analysis import Sweep, read_panels
from elicit_weigh.runs.sweep.plan import Plan, View
from elicit_weigh.visualization.figures.canvas import save_figure, shorten
from elicit_weigh.visualization.figures.sweep import describe

MOST_ROWS, MOST_COLUMNS, MOST_NOTES = 20, 9, 4
MOST_SETTINGS, MOST_SCORES = 100, 50_000  # to judge, so that time and memory stay flat


def present(plan: Plan, out: Path, view: View, *, keep: bool) -> None:
    """From panels.csv, write the other tables and the figures, and print the result.

    With `keep`, only what is missing is written.
    """

    def write(name: str, save: Callable[[Path], Any]) -> None:
        if not (keep and (out / name).exists()):
            with replacing(out / name) as draft:
                save(draft)

    labels = pd.DataFrame(map(plan.labels, range(len(plan.settings))))
    summary = labels.merge(summarise(read_panels(out), ["setting"]), on="setting")
    sweep = Sweep(out, {"configuration": plan.configuration, "swept": plan.swept}, summary)
    write("summary.csv", partial(summary.to_csv, index=False))
    if sweep.baseline:
        sweep.contrasts = sweep.contrast()
        write("contrasts.csv", partial(sweep.contrasts.to_csv, index=False))
    for name, figure in sweep.figures(view.score, view.schemes):
        name = "_".join(filter(None, [name, view.score, *view.schemes]))
        write(f"{name}.{view.format}", partial(save_figure, figure))
    _report(sweep, plan, view)


def _report(sweep: Sweep, plan: Plan, view: View) -> None:
    summary = sweep.summary
    panels = pd.read_csv(sweep.folder / "panels.csv", nrows=MOST_SCORES)
    panels = panels[panels["setting"].isin(panels["setting"].unique()[:MOST_SETTINGS])]
    judged = "shared_kl" in panels  # a folder from before 0.3.0 lacks it
    if judged and len(plan.settings) == 1 and not view.score:
        terminal.show_scores(panels)
    else:
        if judged and panels.duplicated(["setting", "panel"]).any():
            terminal.say(_winners(panels))
        _show_grid(sweep, view)
    if judged and len(panels) < summary["panels"].sum():
        terminal.say(f"Any verdict goes by the first {len(panels):,} rows of panels.csv.")
    terminal.say(f"That is {plan.describe()}.")
    notes = dict.fromkeys([*sweep.idle_values(), *(c for s in plan.settings for c in cautions(s))])
    for note in list(notes)[:MOST_NOTES]:
        terminal.say(note)


def _winners(panels: pd.DataFrame) -> str:
    settings = panels.groupby("setting")
    wins = Counter(Contest(rows).best() for _, rows in settings if rows["scheme"].nunique() > 1)
    total, undecided = wins.total(), wins.pop(None, 0)
    parts = [f"{scheme} weights did best in {count}" for scheme, count in wins.most_common()]
    parts += [f"no scheme was clearly best in {undecided}"] if undecided else []
    return f"Of {total} settings, {listed(parts, most=9)}."


def _show_grid(sweep: Sweep, view: View) -> None:
    """One score, with a column for each value of the parameter that has the most that fit."""
    score = sweep.leading_score(view.score)
    rows = sweep.with_contrast(score)
    rows = rows[rows["scheme"].isin(view.schemes or rows["scheme"])]
    keys = [name for name in sweep.swept if name != "schemes"] + ["scheme"]
    shown = rows[keys].astype(str).assign(cell=cells(rows, score))
    title = (HEADINGS | OF_EXPERTS)[score]
    if sweep.baseline:
        shown["cell"] += _contrasts(rows, score)
        title += f" (and its difference from {describe(sweep.baseline)}, with * if that is clear)"
    if score in OF_EXPERTS:
        shown["scheme"] = "any"

    sizes = shown[keys].nunique()
    across = str(sizes.where(sizes <= MOST_COLUMNS, 0).idxmax())
    down = [name for name in keys if name != across and sizes[name] > 1] or ["scheme"]
    table = shown.pivot_table(
        "cell", down, shown[across].rename("across"), "first", "–", sort=False
    )
    table = table.head(MOST_ROWS).rename(index=shorten, columns=shorten).reset_index()
    columns = "scheme" if across == "scheme" else f"value of {across}"
    terminal.say(f"{title}, with a column for each {columns}:")
    terminal.show(table)
    if (count := len(shown[down].drop_duplicates())) > MOST_ROWS:
        terminal.say(f"Those are {MOST_ROWS} of {count:,} rows; summary.csv has them all.")
    if meaning := meanings([score]):
        terminal.say(meaning)


def _contrasts(rows: pd.DataFrame, score: str) -> list[str]:
    """Shares and distances differ by percentage points."""
    scale, form = {"mean_kl": (1, "+.4f"), "camps": (1, "+.1f")}.get(score, (100, "+.1f"))
    gaps = rows.filter(like="_contrast").to_numpy()
    return [
        "" if np.isnan(gap) else f" ({scale * gap:{form}}{'*' if low > TIE or high < -TIE else ''})"
        for gap, low, high in gaps
    ]
