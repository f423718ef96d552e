"""Writing a finished sweep's tables and figures."""

from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from elicit_weigh.model.history import column_names
from elicit_weigh.model.results.summary import score_names, summarise
from elicit_weigh.runs.sweep import store
from elicit_weigh.runs.sweep.plan import Plan
from elicit_weigh.visualization.figures.sweep import of_uniform, sweep_figures

PANEL = ["setting", "panel"]
ROWS_AT_ONCE = 20_000


def tables(plan: Plan) -> dict[str, list[str]]:
    """The tables that the work fills, with their columns."""
    settings = plan.settings
    schemes = list(dict.fromkeys(scheme for setting in settings for scheme in setting.schemes))
    widened, talks = any(s.coverage for s in settings), any(s.talks for s in settings)
    scores = score_names(schemes, widened, talks)
    columns = {"panels": ["setting", *plan.swept, "panel", "seed", "scheme", *scores]}
    if plan.configuration["steps"]:
        columns["steps"] = ["setting", "panel", "step", *column_names(schemes, widened, talks)]
    return columns


def write_tables(plan: Plan, progress: store.Progress, failed: Collection[int], out: Path) -> None:
    """Stream the saved rows into tables, so that memory does not grow with the panels."""
    for name, columns in tables(plan).items():
        with store.replacing(out / f"{name}.csv") as draft, draft.open("w", -1, "utf-8") as file:
            file.write(",".join(columns) + "\n")
            file.writelines(progress.rows(name, failed))


def write_summary(plan: Plan, out: Path, *, keep: bool) -> pd.DataFrame:
    """Make summary.csv and the figures from panels.csv; with `keep`, only those that are lost."""
    labels = pd.DataFrame(map(plan.labels, range(len(plan.settings))))
    summary = labels.merge(summarise(read_panels(out), ["setting"]), on="setting")
    if not (keep and (out / "summary.csv").exists()):
        with store.replacing(out / "summary.csv") as draft:
            summary.to_csv(draft, index=False)
    for name, figure in sweep_figures(summary.merge(_hit_differences(out)), plan.swept):
        if not (keep and (out / f"{name}.png").exists()):
            with store.replacing(out / f"{name}.png") as draft:
                figure.savefig(draft)
    return summary


def read_panels(out: Path) -> Iterator[pd.DataFrame]:
    """panels.csv in parts, none of which splits a panel's schemes."""
    held = None
    with pd.read_csv(out / "panels.csv", chunksize=ROWS_AT_ONCE) as parts:
        for part in parts:
            rows = pd.concat([held, part])
            last = (rows[PANEL] == rows[PANEL].iloc[-1]).all(axis="columns")
            held = rows[last]
            if not last.all():
                yield rows[~last]
    if held is not None:
        yield held


def _hit_differences(out: Path) -> pd.DataFrame:
    """Each scheme's hit rate less uniform's on the same panels, with its interval."""
    parts = (
        part[[*PANEL, "scheme"]].assign(
            hit_rate=part["hit_rate"] - of_uniform(part, "hit_rate", PANEL)
        )
        for part in read_panels(out)
    )
    differences = summarise(parts, ["setting"])
    return differences.rename(columns=lambda name: name.replace("hit_rate", "hit_difference"))
