"""A table as rows below a header: its columns, what was left out, and its bad cells.

Messages may be on a projector, so they point to cells and never quote them.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from openpyxl.utils import column_index_from_string, get_column_letter

from elicit_weigh.agents.arrays import Bools
from elicit_weigh.model.phrases import counted, listed
from elicit_weigh.model.reading.cures import Column, Cure, Doubt, Unclear
from elicit_weigh.model.reading.files import Upload
from elicit_weigh.model.reading.headings import Tool, known_as, match_key
from elicit_weigh.model.reading.numbers import DATE, Typed, read_cells

Source = str | Path | Upload | pd.DataFrame
LETTERED = 18_278  # columns, up to ZZZ
MOST_LINES = 20  # about bad cells
SKIP = Cure("To go on without them", {"skip_bad_cells": True})
TOO_LONG = (
    "past the header's last column, so the row has more cells than the header. If a comma split a "
    'cell, write a decimal point, or put "quotes" round the cell'
)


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
    bad: list[tuple[int, str, Any]] = field(default_factory=list)  # column, problem and rows
    cures: list[Cure] = field(default_factory=list)  # for those
    _typed: dict[int, Any] = field(default_factory=dict)

    def copy(self) -> "Sheet":
        return replace(self, notes=[*self.notes], bad=[*self.bad], cures=[*self.cures])

    def typed(self, columns: list[int]) -> Typed:
        """These columns' cells as numbers. Each is read only once."""
        if new := [column for column in columns if column not in self._typed]:
            read = read_cells(self.body[new].to_numpy().T)
            self._typed |= zip(new, zip(read.low, read.high, read.kind, strict=True), strict=True)
        cells = np.array([self._typed[column] for column in columns])
        return Typed(*cells.reshape(len(columns), 3, len(self.body)).transpose(1, 2, 0))

    def drop(self, rows: Any, why: str = "") -> None:
        """Leave out the rows that are marked, and say why."""
        if np.any(rows):
            if why:
                self.notes.append(f"Left out, {why}: {rows_named(self.body.index[rows])}.")
            self.body, self._typed = self.body[~rows], {}

    def flag(self, columns: list[int], faulty: Any, problem: str) -> Bools:
        """Note bad cells, marked by (row, column). The marks are handed back, to skip them by."""
        marks: Bools = np.asarray(faulty)
        table = marks[:, None] if marks.ndim == 1 else marks
        for place in np.flatnonzero(table.any(axis=0)):
            self.bad.append((columns[place], problem, self.body.index[table[:, place]]))
        return marks

    def flag_long_rows(self, explained: Any = ()) -> Bools:
        """Rows with more cells than the header. A comma may have split one, and moved the rest."""
        last = max([column for column, text in self.headings.items() if text] or self.headings)
        extra = [column for column in self.headings if column > last and column not in explained]
        return np.asarray(self.flag(extra, self.body[extra] != "", TOO_LONG).any(axis=1))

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
        found = found or [c for c in self.headings if f"column{c + 1}" == key.replace(" ", "")]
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
            heading = "(hidden)" if column in self.private else self.heading(column)
            different = len(set(self.body[column].to_numpy()) - {""})
            rows.append(Column(letter(column), heading, _holds(self.typed([column])), different))
        return rows


def skip_or_refuse(sheets: Iterable[Sheet], skip: bool) -> None:
    """Note what is skipped in each sheet, or raise one error with the bad cells of them all."""
    faulty = [sheet for sheet in dict.fromkeys(sheets) if sheet.bad]
    if faulty and not skip:
        faulty[-1].cures.append(SKIP)
        raise Unclear([Doubt(bad_cells(sheet), sheet.cures) for sheet in faulty])
    for sheet in faulty:
        columns, _, rows = zip(*sheet.bad, strict=True)
        count, which = counted(sum(map(len, rows)), "bad cell"), np.unique(np.concatenate(rows))
        where = f"column{'s' * (len({*columns}) > 1)} {sheet.labels(sorted({*columns}))}"
        sheet.notes.append(f"Skipped {count} of {sheet.name}, in {where}: {rows_named(which)}.")


def bad_cells(sheet: Sheet) -> str:
    lines = [
        f"  column {sheet.label(column)}, {counted(len(rows), 'cell')} ({rows_named(rows)}): {why}"
        for column, why, rows in sorted(sheet.bad, key=lambda group: group[0])
    ]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"  and {len(lines) - MOST_LINES:,} more such lines"]
    count = counted(sum(len(rows) for *_, rows in sheet.bad), "bad cell")
    return "\n".join([f"{sheet.name} has {count}:", *lines])


def letter(column: int) -> str:
    return str(get_column_letter(column + 1)) if column < LETTERED else f"column{column + 1}"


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
