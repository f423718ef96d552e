"""Writing a finished sweep's tables and figures."""

from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from elicit_weigh.model.history import MEASURES
from elicit_weigh.model.results.summary import OPINION, score_names, summarise
from elicit_weigh.runs.sweep import store
from elicit_weigh.runs.sweep.plan import Plan
from elicit_weigh.visualization.figures.sweep import of_uniform, sweep_figures

PANEL = ["setting", "panel"]
ROWS_AT_ONCE = 20_000


def score_columns(plan: Plan) -> list[str]:
    scores = score_names(_schemes(plan))
    return ["setting", *plan.swept, "panel", "seed", "scheme", *scores, *_opinion(plan)]


def step_columns(plan: Plan) -> list[str]:
    if not plan.configuration["steps"]:
        return []
    measures = [f"{measure}_{scheme}" for measure in MEASURES for scheme in _schemes(plan)]
    return ["setting", "panel", "step", "question", "round", "truth", *measures, *_opinion(plan)]


def tables(plan: Plan) -> dict[str, list[str]]:
    """The tables that the work fills, with their columns."""
    both = {"panels": score_columns(plan), "steps": step_columns(plan)}
    return {name: columns for name, columns in both.items() if columns}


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


def _schemes(plan: Plan) -> list[str]:
    return list(dict.fromkeys(scheme for setting in plan.settings for scheme in setting.schemes))


def _opinion(plan: Plan) -> tuple[str, ...]:
    return OPINION if any(setting.talks for setting in plan.settings) else ()
