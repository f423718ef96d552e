"""A table as rows below a header: its columns by name, and what they hold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from openpyxl.utils import column_index_from_string, get_column_letter

from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.cures import Column
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.headings import Tool, known_as, match_key
from elicit_weigh.model.reading.numbers import DATE, Typed, read_cells

Source = str | Path | Upload | pd.DataFrame
LETTERED = 18_278  # columns, up to ZZZ


@dataclass(eq=False)
class Sheet:
    """Rows and columns are known by their place in the file."""

    name: str
    headings: dict[int, str]
    body: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # on what was left out
    tool: Tool | None = None
    codes: dict[int, str] = field(default_factory=dict)  # Qualtrics' Q1, above a question's text
    private: frozenset[int] = frozenset()  # columns whose headings may be people's names
    _typed: dict[int, Typed] = field(default_factory=dict)

    def typed(self, columns: list[int]) -> Typed:
        """These columns' cells as numbers. Each is read only once."""
        if new := [column for column in columns if column not in self._typed]:
            by_column = zip(*read_cells(self.body[new].to_numpy().T), strict=True)
            self._typed |= dict(zip(new, map(Typed._make, by_column), strict=True))
        cells = np.array([self._typed[column] for column in columns])
        return Typed(*cells.reshape(len(columns), 3, len(self.body)).transpose(1, 2, 0))

    def drop(self, rows: Any, why: str = "") -> None:
        """Leave out the rows that are marked, and say why."""
        if np.any(rows):
            if why:
                self.notes.append(f"Left out, {why}: {rows_named(self.body.index[rows])}.")
            self.body, self._typed = self.body[~rows], {}

    def headed(self, *meanings: str) -> list[int]:
        """The columns with such a heading, the likeliest first."""
        known = {column: known_as(heading) for column, heading in self.headings.items()}
        for column, code in self.codes.items():  # Qualtrics translates only the text
            known[column] = known_as(code) if known_as(code)[0] else known[column]
        found = [column for column in known if known[column][0] in meanings]
        return sorted(found, key=lambda column: known[column][1])

    def find(self, wanted: str) -> list[int]:
        """The columns meant by a heading, a heading with * for any text, a letter, or E:K."""
        key = match_key(wanted)
        pattern = re.compile(".*".join(map(re.escape, key.split("*"))))
        names = [(c, match_key(name)) for c, name in (*self.headings.items(), *self.codes.items())]
        found = [c for c, name in names if name == key]
        found = found or [c for c, name in names if pattern.fullmatch(name)]
        found = found or [c for c in self.headings if heading_by_place(c) == key.replace(" ", "")]
        if not found and re.fullmatch("[A-Z]{1,3}(:[A-Z]{1,3})?", wanted):
            ends = [column_index_from_string(end) - 1 for end in wanted.split(":")]
            found = [column for column in self.headings if ends[0] <= column <= ends[-1]]
        if not found:
            raise ValueError(f"{self.name} has no column {wanted!r}: give its heading or letter")
        return sorted(set(found))

    def options(self, columns: Iterable[int]) -> list[str]:
        """How to name these columns in an option: by letters, and neighbours as E:K."""
        names = []
        for _, run in groupby(enumerate(sorted(columns)), lambda pair: pair[1] - pair[0]):
            first, *rest = (column for _, column in run)
            is_plain = not rest and self.find(letter(first)) == [first]  # a heading may be a letter
            names.append(letter(first) if is_plain else span(first, *rest[-1:]))
        return names

    def heading(self, column: int) -> str:
        """As a message may show it."""
        heading = "" if column in self.private else self.headings[column]
        return heading if len(heading) <= 40 else f"{heading[:15]}…{heading[-24:]}"

    def label(self, column: int) -> str:
        heading = self.heading(column)
        return f"{letter(column)} ({heading})" if heading else letter(column)

    def labels(self, columns: Iterable[int], most: int = 5) -> str:
        return listed([self.label(column) for column in columns], most)

    def overview(self) -> list[Column]:
        """What each column holds, with no cell quoted but small numbers."""
        rows = []
        for column in self.headings:
            cells = self.body[column].to_numpy()
            heading = "(hidden)" if column in self.private else self.heading(column)
            holds = _holds(read_cells(cells))
            rows.append(Column(letter(column), heading, holds, len(set(cells) - {""})))
        return rows


def letter(column: int) -> str:
    return str(get_column_letter(column + 1)) if column < LETTERED else heading_by_place(column)


def heading_by_place(column: int) -> str:
    return f"column{column + 1}"


def span(first: int, last: int | None = None) -> str:
    """Columns as `Sheet.find` knows them, even where headings are letters too."""
    return f"{letter(first)}:{letter(first if last is None else last)}"


def rows_named(rows: Iterable[int], most: int = 8) -> str:
    numbers = list(map(str, rows))
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers, most)}"


def _holds(typed: Typed) -> str:
    filled, numbers = typed.filled.sum(), typed.is_number
    if not filled:
        return "nothing"
    if 2 * numbers.sum() < filled:
        return "dates or times" if 2 * (typed.kind == DATE).sum() > filled else "text"
    low, high = typed.low[numbers].min(), typed.high[numbers].max()
    if 2 * (typed.high >= 1000).sum() > filled:  # they may be students' numbers
        return "large numbers"
    kind = "numbers" if (typed.high[numbers] % 1).any() else "whole numbers"
    kind = "percentages" if 2 * typed.signed.sum() > filled else kind
    words = f"{kind}, {low:.3g} to {f'{high:.3g}' if high < 1000 else 'over 1,000'}"
    others = int(filled - numbers.sum())
    return f"{words}; {counted(others, 'cell')} of text" if others else words
