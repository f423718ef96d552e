"""Cutting a sweep into tasks of a useful size, and doing one."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd

from elicit_weigh.model.history import Columns
from elicit_weigh.model.networks.topologies import expected_edges
from elicit_weigh.model.parameters import Parameters
from elicit_weigh.model.plugins import plugin_bug
from elicit_weigh.model.results.summary import score_panel
from elicit_weigh.model.simulation import simulate_parts, step_parts
from elicit_weigh.model.streams import panel_seed
from elicit_weigh.runs.output import steps_csv

TASK_SECONDS = 0.3  # long enough to hide the bookkeeping, short enough to lose little


@lru_cache
def _count_ties(graph: Any) -> int:
    """Counting visits every node, and many settings share one graph."""
    return int(graph.size())


class Piece(NamedTuple):
    """Some consecutive panels of one setting."""

    labels: dict[str, Any]
    parameters: Parameters
    panels: range


class Outcome(NamedTuple):
    setting: int
    panels: range
    scores: str = ""  # rows of panels.csv
    steps: str = ""  # rows of steps.csv
    error: str = ""


@dataclass
class Work:
    """All that a worker needs besides the pieces, so it shares no disk with the sweep."""

    seed: int
    questions: int
    engine: str
    score_columns: list[str]
    step_columns: list[str]  # empty unless steps are saved

    def __call__(self, task: list[Piece]) -> list[Outcome]:
        return [self._attempt(piece) for piece in task]

    def seconds(self, parameters: Parameters) -> float:
        """A rough cost of one panel. It decides how work is shared out, never a result."""
        n, steps, ties = parameters.n_experts, self.questions * parameters.rounds, 0
        if not isinstance(parameters.network, str):
            ties = _count_ties(parameters.network)
        elif parameters.talks:
            ties = expected_edges(parameters.network, n, parameters.degree)
        plain = (parameters.rule, parameters.errors, parameters.knowledge)
        per_vote = 6e-9 if plain == ("linear", "uniform", "known") else 3e-8
        per_step = 5e-7 + n * per_vote + ties * 1e-8 + (4e-5 if self.step_columns else 0)
        if self.engine == "mesa" or parameters.experts:
            per_step += 6e-5 + 2e-6 * sum(parameters.experts.values()) + 5e-6 * n / steps
        return 7e-4 + ties * 5e-6 + steps * per_step

    def tasks(self, pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
        """Split long pieces and join short ones."""
        task, seconds = [], 0.0
        for piece in pieces:
            cost = self.seconds(piece.parameters)
            size = int(TASK_SECONDS / cost) + 1
            for start in range(0, len(piece.panels), size):
                task.append(piece._replace(panels=piece.panels[start : start + size]))
                seconds += cost * len(task[-1].panels)
                if seconds >= TASK_SECONDS:
                    yield task
                    task, seconds = [], 0.0
        if task:
            yield task

    def _attempt(self, piece: Piece) -> Outcome:
        scores, steps, setting = io.StringIO(), io.StringIO(), piece.labels["setting"]
        writer = csv.DictWriter(scores, self.score_columns, lineterminator="\n")
        try:
            for panel in piece.panels:
                seed = panel_seed(self.seed, panel)
                labels = piece.labels | {"panel": panel, "seed": seed}
                parts = self._parts(piece.parameters, seed)
                if self.step_columns:
                    parts = self._saving(parts, piece, panel, steps)
                for score in score_panel(parts, piece.parameters):
                    known = {name: value for name, value in score.items() if value == value}
                    writer.writerow(labels | known)  # NaN is left empty, as R expects
        except Exception as error:  # one failing setting must not cost the others
            cause = plugin_bug(error) or f"{type(error).__name__}: {error}"
            return Outcome(setting, piece.panels, error=cause)
        return Outcome(setting, piece.panels, scores.getvalue(), steps.getvalue())

    def _parts(self, parameters: Parameters, seed: int) -> Iterator[Columns]:
        if self.engine == "mesa":
            return step_parts(parameters, seed, self.questions)
        return simulate_parts(parameters, seed, self.questions)

    def _saving(
        self, parts: Iterator[Columns], piece: Piece, panel: int, file: io.StringIO
    ) -> Iterator[Columns]:
        """Pass the rows on, and write them as they go by."""
        for rows in parts:
            step = rows["question"] * piece.parameters.rounds + rows["round"]
            labels = {"setting": piece.labels["setting"], "panel": panel, "step": step}
            table = pd.DataFrame(labels | rows).reindex(columns=self.step_columns)
            steps_csv(table, file, header=False, index=False)
            yield rows
