"""A sweep's verdict, and its scores in one table."""

from collections import Counter
from pathlib import Path

import pandas as pd

from elicit_weigh.model.phrases import listed
from elicit_weigh.model.results.cautions import cautions
from elicit_weigh.model.results.tables import HEADINGS, cells, error_measure, meanings
from elicit_weigh.model.results.verdicts import Contest
from elicit_weigh.runs.reports import terminal
from elicit_weigh.runs.sweep.plan import Plan
from elicit_weigh.visualization.figures.canvas import shorten

MOST_ROWS, MOST_COLUMNS, MOST_CAUTIONS = 20, 9, 3
MOST_SETTINGS, MOST_SCORES = 100, 50_000  # to judge, so that time and memory stay flat


def report(summary: pd.DataFrame, plan: Plan, out: Path) -> None:
    panels = pd.read_csv(out / "panels.csv", nrows=MOST_SCORES)
    panels = panels[panels["setting"].isin(panels["setting"].unique()[:MOST_SETTINGS])]
    judged = "shared_kl" in panels  # a folder from before 0.3.0 lacks it
    if judged and len(plan.settings) == 1:
        terminal.show_scores(panels)
    else:
        if judged and summary.duplicated("setting").any():
            terminal.say(_winners(panels))
        _show_grid(summary, plan.swept)
    if judged and len(panels) < summary["panels"].sum():
        terminal.say(f"The verdict goes by the first {len(panels):,} rows of panels.csv.")
    terminal.say(f"That is {plan.describe()}.")
    for caution in list(dict.fromkeys(c for s in plan.settings for c in cautions(s)))[
        :MOST_CAUTIONS
    ]:
        terminal.say(caution)


def _winners(panels: pd.DataFrame) -> str:
    settings = panels.groupby("setting")
    wins = Counter(Contest(rows).best() for _, rows in settings if rows["scheme"].nunique() > 1)
    total, undecided = wins.total(), wins.pop(None, 0)
    parts = [f"{scheme} weights did best in {count}" for scheme, count in wins.most_common()]
    parts += [f"no scheme was clearly best in {undecided}"] if undecided else []
    return f"Of {total} settings, {listed(parts, most=9)}."


def _show_grid(summary: pd.DataFrame, swept: list[str]) -> None:
    """One score, with a column for each value of the parameter that has the most that fit."""
    score = "mean_kl" if error_measure(summary) == "mean_kl" else "hit_rate"
    keys = [name for name in swept if name != "schemes"] + ["scheme"]
    shown = summary[keys].astype(str).assign(cell=cells(summary, score))
    sizes = shown[keys].nunique()
    across = str(sizes.where(sizes <= MOST_COLUMNS, 0).idxmax())
    down = [name for name in keys if name != across] or [across]
    table = shown.pivot_table("cell", down, across, "first", fill_value="–", sort=False)
    terminal.say(f"{HEADINGS[score]}, with a column for each value of {across}:")
    terminal.show(table.head(MOST_ROWS).reset_index().map(shorten).rename(columns=shorten))
    if len(table) > MOST_ROWS:
        terminal.say(f"That is {MOST_ROWS} of {len(table):,} rows; summary.csv has them all.")
    terminal.say(meanings([score]))
