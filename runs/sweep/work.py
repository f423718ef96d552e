"""Cutting a sweep into pieces, and doing one."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from elicit_weigh.agents.arrays import slices
from elicit_weigh.model.history import Columns
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.plugins import plugin_bug
from elicit_weigh.model.results.summary import score_panel
from elicit_weigh.model.simulation import simulate_parts, step_parts
from elicit_weigh.model.streams import panel_seed
from elicit_weigh.runs.output import steps_csv
from elicit_weigh.runs.sweep.plan import Plan
from elicit_weigh.runs.sweep.store import Result

MOST_PANELS = 20  # in one piece: enough to hide the bookkeeping, and little to lose at a stop
FEWEST_PIECES = 200  # in a sweep that has enough panels, so that every worker has some


class Piece(NamedTuple):
    """Some consecutive panels of one setting."""

    labels: dict[str, Any]
    parameters: Parameters
    panels: range


@dataclass
class Work:
    """All that a worker needs besides the pieces, so it shares no disk with the sweep."""

    seed: int
    questions: int
    engine: str
    tables: dict[str, list[str]]  # the columns of panels.csv and, if it is wanted, steps.csv

    def __call__(self, piece: Piece) -> Result:
        scores, steps, setting = io.StringIO(), io.StringIO(), piece.labels["setting"]
        writer = csv.DictWriter(scores, self.tables["panels"], lineterminator="\n")
        run = step_parts if self.engine == "mesa" else simulate_parts
        try:
            for panel in piece.panels:
                seed = panel_seed(self.seed, panel)
                labels = piece.labels | {"panel": panel, "seed": seed}
                parts = run(piece.parameters, seed, self.questions)
                if "steps" in self.tables:
                    parts = self._saving(parts, piece, panel, steps)
                for score in score_panel(parts, piece.parameters):
                    known = {name: value for name, value in score.items() if value == value}
                    writer.writerow(labels | known)  # NaN is left empty, as R expects
        except Exception as error:  # one failing setting must not cost the others
            cause = plugin_bug(error) or f"{type(error).__name__}: {error}"
            return Result(setting, piece.panels, error=cause)
        return Result(setting, piece.panels, scores.getvalue(), steps.getvalue())

    def _saving(
        self, parts: Iterator[Columns], piece: Piece, panel: int, file: io.StringIO
    ) -> Iterator[Columns]:
        """Pass the rows on, and write them as they go by."""
        for rows in parts:
            step = rows["question"] * piece.parameters.rounds + rows["round"]
            labels = {"setting": piece.labels["setting"], "panel": panel, "step": step}
            table = pd.DataFrame(labels | rows).reindex(columns=self.tables["steps"])
            steps_csv(table, file, header=False, index=False)
            yield rows


def pieces(plan: Plan, missing: list[tuple[int, range]]) -> Iterator[Piece]:
    """`missing` holds each setting's panels that are still to do."""
    total = sum(len(panels) for _, panels in missing)
    size = min(total // FEWEST_PIECES + 1, MOST_PANELS)
    for setting, panels in missing:
        for part in slices(len(panels), size):
            yield Piece(plan.labels(setting), plan.settings[setting], panels[part])
