"""Messages about cells. They may be on a projector, so they quote nothing but small numbers."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from elicit_weigh.agents.arrays import Bools
from elicit_weigh.model.reading.survey.cells import parse
from elicit_weigh.model.reading.survey.sheet import Sheet

MOST_NAMED = 200  # cells of one file in one message


class Problems:
    """Everything wrong with a file, gathered so that it can be mended in one go."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.count = sheet, 0
        self.named: list[tuple[int, int, str]] = []
        self.advice: list[str] = []

    def add(self, columns: list[int], faulty: Bools, problem: str, quote: bool = False) -> None:
        """`faulty` has the sheet's rows and the given columns. Only answers may be quoted."""
        rows, places = np.nonzero(faulty.reshape(-1, len(columns)))
        self.count += len(rows)
        for row, place in zip(self.sheet.body.index[rows[:MOST_NAMED]], places, strict=False):
            cell = self.sheet.body.at[row, columns[place]]
            shown = f"{cell!r} " if quote and parse(pd.Series([cell])).high[0] < 1000 else ""
            self.named.append((row, columns[place], shown + problem))

    def lines(self) -> list[str]:
        if not self.count:
            return []
        cells = [
            f"  row {row}, column {self.sheet.label(column)}: {problem}"
            for row, column, problem in sorted(self.named)[:MOST_NAMED]
        ]
        cells += [f"  and {self.count - len(cells):,} more"] * (self.count > len(cells))
        count = "1 cell needs" if self.count == 1 else f"{self.count:,} cells need"
        return [f"{self.sheet.name}: {count} mending", *cells, *self.advice]


def refuse(*files: Problems) -> None:
    if lines := [line for problems in files for line in problems.lines()]:
        raise ValueError("\n".join(lines))


def listing(items: Iterable[object], most: int = 20, between: str = "; ") -> str:
    names = list(map(str, items))
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return between.join(names[:most]) + more


def rows_named(rows: Iterable[int]) -> str:
    numbers = list(rows)
    return f"row{'s' * (len(numbers) > 1)} {listing(numbers, between=', ')}"
