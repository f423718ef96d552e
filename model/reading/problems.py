"""Bad cells. Messages may be on a projector, so they point to cells and never quote them."""

from typing import Any

import numpy as np

from elicit_weigh.agents.arrays import Bools
from elicit_weigh.model.phrases import counted
from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.sheet import Sheet, rows_named

MOST_LINES = 20
SKIP = Cure("To go on without them", {"skip_bad_cells": True})


class Problems:
    """All that is wrong with a file's cells, so that it can be mended or skipped in one go."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.found: list[tuple[int, str, Any]] = []  # a column, what is wrong, and in which rows
        self.cures: list[Cure] = []

    def add(self, columns: list[int], faulty: Any, problem: str) -> Bools:
        """`faulty` has the sheet's rows and these columns. It is handed back, to skip them by."""
        marks: Bools = np.asarray(faulty)
        table = marks[:, None] if marks.ndim == 1 else marks
        for place in np.flatnonzero(table.any(axis=0)):
            self.found.append((columns[place], problem, self.sheet.body.index[table[:, place]]))
        return marks

    def overlong_rows(self, explained: Any = ()) -> Bools:
        """Rows with more cells than the header. A comma may have split one, and moved the rest."""
        sheet = self.sheet
        headed = [column for column, heading in sheet.headings.items() if heading]
        last = max(headed or sheet.headings)
        extra = [column for column in sheet.headings if column > last and column not in explained]
        problem = (
            "past the header's last column, so the row has more cells than the header. If a comma "
            'split a cell, write a decimal point, or put "quotes" round the cell'
        )
        return np.asarray(self.add(extra, sheet.body[extra].to_numpy() != "", problem).any(axis=1))

    @property
    def count(self) -> str:
        return counted(sum(len(rows) for *_, rows in self.found), "bad cell")

    def doubt(self) -> Doubt:
        lines = [
            f"  column {self.sheet.label(column)}, {counted(len(rows), 'cell')} "
            f"({rows_named(rows)}): {problem}"
            for column, problem, rows in sorted(self.found, key=lambda group: group[0])
        ]
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = [f"  and {len(lines) - MOST_LINES:,} more such lines"]
        return Doubt("\n".join([f"{self.sheet.name} has {self.count}:", *lines]), self.cures)

    def skipped(self) -> str:
        columns = sorted({column for column, *_ in self.found})
        rows = np.unique(np.concatenate([rows for *_, rows in self.found]))
        where = f"{'columns' if columns[1:] else 'column'} {self.sheet.labels(columns)}"
        return f"Skipped {self.count} of {self.sheet.name}, in {where}: {rows_named(rows)}."


def skip_or_refuse(files: list[Problems], skip: bool) -> list[str]:
    """A note on what is skipped in each file, or one error for them all."""
    faulty = [problems for problems in files if problems.found]
    if faulty and not skip:
        *others, last = (problems.doubt() for problems in faulty)
        raise Unclear([*others, Doubt(last.cause, [*last.cures, SKIP])])
    return [problems.skipped() for problems in faulty]
