"""Writing a finished sweep's tables and figures."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from elicit_weigh.model.history import column_names
from elicit_weigh.model.results.summary import score_names, summarise
from elicit_weigh.runs.output import replacing
from elicit_weigh.runs.sweep import store
from elicit_weigh.runs.sweep.analysis import Sweep, read_panels
from elicit_weigh.runs.sweep.plan import Plan, View
from elicit_weigh.runs.sweep.report import report
from elicit_weigh.visualization.figures.canvas import save_figure


def tables(plan: Plan) -> dict[str, list[str]]:
    """The tables that the work fills, with their columns."""
    scores = score_names(*plan.measured())
    columns = {"panels": ["setting", *plan.swept, "panel", "seed", "scheme", *scores]}
    if plan.configuration["steps"]:
        columns["steps"] = ["setting", "panel", "step", *column_names(*plan.measured())]
    return columns


def write_tables(plan: Plan, progress: store.Progress, failed: Collection[int], out: Path) -> None:
    """Stream the saved rows into tables, so that memory does not grow with the panels."""
    for name, columns in tables(plan).items():
        with replacing(out / f"{name}.csv") as draft, draft.open("w", -1, "utf-8") as file:
            file.write(",".join(columns) + "\n")
            file.writelines(progress.rows(name, failed))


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
    report(sweep, plan, view)
