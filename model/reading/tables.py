"""A user's file as a grid of cells, whether it was saved as text or as a workbook."""

import csv
import io
import itertools
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
from numpy.typing import NDArray

from elicit_weigh.agents.arrays import Ints
from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.cures import Cure, Doubt, Unclear
from elicit_weigh.model.reading.files import Upload, decode
from elicit_weigh.model.reading.headings import match_key

MAX_GRID = 50_000_000  # cells held in memory, with the blanks between them
HEADER_ROWS = 100  # allowed beyond a limit on rows
BATCH = 500  # rows
SEPARATORS = "\t;,| "
# A decimal comma, a spaced % sign or range, networkx's {attributes}, or a comment.
WITHIN_A_CELL = re.compile(r"(?<=\d)(,(?=\d)| %| (?:[-–]|to) (?=\d))|\{.*\}|^[#%] .*", re.MULTILINE)
INVISIBLE = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\u200b\\ufeff]")
LITERAL = re.compile(r'"[^"]*"|\\.')  # text in a number format, which scales nothing


def open_grid(
    file: Upload,
    limits: tuple[int, int],
    fits: Callable[[list[str]], Any],
    sheet: str | None = None,
    option: str = "sheet",
    separators: str = SEPARATORS,
) -> tuple[pd.DataFrame, list[str]]:
    """A file's cells, and a note on the sheets that were left out.

    Of several sheets it takes the one named, or the only one with a row of headings that `fits`.
    Otherwise it asks for the `option` that names one.
    """
    if not file.content.startswith(b"PK\3\4"):
        if sheet:
            raise ValueError(f"{file.name} is no workbook, so it has no sheet {sheet!r}")
        return _grid(file.name, _text_rows(file, separators), *limits), []
    book = Workbook(file)
    filled = [name for name, top in book.tops.items() if any(top)] or list(book.tops)[:1]
    tables = [name for name in filled if max(map(len, book.tops[name]), default=0) > 1] or filled
    found = [name for name in tables if any(map(fits, book.tops[name]))] or tables
    if sheet:
        found = [name for name in book.tops if match_key(name) == match_key(sheet)]
    if len(found) != 1:
        cause = f"has no sheet {sheet!r}" if sheet else "has several sheets"
        cures = [Cure(f"To read {name}", {option: name}) for name in filled if option]
        advice = "" if cures else " Save the right one as a file of its own."
        raise Unclear([Doubt(f"{file.name} {cause}.{advice}", cures)])
    notes = [f"Left out of {file.name}: every sheet but {found[0]}."]
    return _grid(file.name, book.rows(found[0]), *limits), notes if filled[1:] else []


def _grid(name: str, lines: Iterable[list[Any]], max_rows: int, max_cells: int) -> pd.DataFrame:
    """Every cell as trimmed text, with "" for a blank, and without empty rows or columns.

    Rows are numbered from 1 and columns from 0, as they stand in the file. Only rows and cells
    with content count towards the limits.
    """
    lines, parts = iter(lines), []
    n_lines = n_rows = n_cells = 0
    while batch := list(itertools.islice(lines, BATCH)):
        widths = np.fromiter(map(len, batch), int)
        cells = np.fromiter(itertools.chain.from_iterable(batch), object)
        filled = np.flatnonzero(cells != "")
        rows = np.arange(len(batch)).repeat(widths)[filled]
        columns = filled - (widths.cumsum() - widths)[rows]
        parts.append((cells[filled], rows + n_lines + 1, columns))
        n_lines += len(batch)
        n_rows += len(set(rows.tolist()))
        n_cells += len(filled)
        if n_rows > max_rows + HEADER_ROWS or n_cells > max_cells:
            limit = f"{max_rows:,} rows or {max_cells:,} cells"
            raise ValueError(f"{name} is past the limit of {limit}: use a part of it")
    if not parts:
        raise ValueError(f"{name} is empty")
    return as_grid(name, *map(np.concatenate, zip(*parts, strict=True)))


def as_grid(name: str, cells: NDArray[Any], rows: Ints, columns: Ints) -> pd.DataFrame:
    """Cells at the given places as trimmed text, without the rows and columns that are empty."""
    codes, distinct = pd.factorize(cells)
    texts = np.array([*map(_cell_text, distinct), ""], dtype=object)  # code −1 is a missing cell
    filled = (texts != "")[codes]
    if not filled.any():
        raise ValueError(f"{name} is empty")
    row, kept_rows = pd.factorize(rows[filled], sort=True)
    column, kept_columns = pd.factorize(columns[filled], sort=True)
    if len(kept_rows) * len(kept_columns) > MAX_GRID:
        raise ValueError(f"{name} spreads over more than {MAX_GRID:,} cells: use a part of it")
    grid = np.full((len(kept_rows), len(kept_columns)), "", dtype=object)
    grid[row, column] = texts[codes[filled]]
    return pd.DataFrame(grid, kept_rows.astype(int), kept_columns.astype(int), dtype=object)


def _cell_text(value: Any) -> str:
    if isinstance(value, str) and " " not in value and value.isprintable():
        return value
    if isinstance(value, float):
        return f"{value:.15g}"
    text = " ".join(str(value).split())
    return text if text.isprintable() else INVISIBLE.sub("", text)


def _text_rows(file: Upload, separators: str) -> Iterator[list[str]]:
    text = decode(file)
    # Strict reading refuses a stray quotation mark, which would swallow the rows after it.
    reader = _rows(text, _separator(text[:100_000], separators), strict=True)
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error:
        problem = 'quotation marks (") must enclose a whole cell: add or remove one'
        raise ValueError(f"{file.name}, line {line}: {problem}") from None


def _rows(text: str, separator: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(start: str, separators: str) -> str:
    """The sign that splits most rows alike. Names hold spaces, so those come last."""

    def widths(text: str, separator: str) -> list[int]:
        return [len(row) for row in itertools.islice(_rows(text, separator), 200) if row]

    def fit(text: str, separator: str) -> int:
        return max(Counter(n for n in widths(text, separator) if n > 1).values(), default=0)

    best = max(separators.strip(" ") or " ", key=lambda separator: fit(start, separator))
    plain = WITHIN_A_CELL.sub("", start)
    spaced = [width > 1 for width in widths(plain, " ")]
    is_alone = not fit(plain, best) or fit(plain, " ") > 4 * fit(start, best)
    if " " in separators and is_alone and 2 * sum(spaced) > len(spaced):
        return " "
    return best


class Workbook:
    def __init__(self, file: Upload) -> None:
        self.file = file
        with self._reading():
            self.book = self._open(data_only=True)
            visible = [sheet for sheet in self.book.worksheets if sheet.sheet_state == "visible"]
            self.tops = {sheet.title: _top(sheet) for sheet in visible}  # each one's first rows

    def rows(self, name: str) -> Iterator[list[Any]]:
        """A sheet's rows, with "" for a blank."""
        valueless, unsaved = set(), []
        with self._reading():
            for row in self.book[name].iter_rows():
                valueless |= {cell.coordinate for cell in row if _is_valueless(cell)}
                yield [_as_shown(cell) for cell in row]
            if valueless:  # mostly blanks with a style, but only a second reading tells
                cells = (cell for row in self._open(data_only=False)[name].rows for cell in row)
                formulas = [cell.coordinate for cell in cells if cell.data_type == "f"]
                unsaved = [place for place in formulas if place in valueless]
        if unsaved:
            raise ValueError(
                f"{self.file.name} has formulas with no saved value, in {listed(unsaved)}: open "
                "the file in a spreadsheet and save it again"
            )

    def _open(self, data_only: bool) -> Any:
        content = io.BytesIO(self.file.content)
        book = openpyxl.load_workbook(content, read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some exporters declare them wrongly
        return book

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # of styles, not of cells
                yield
        except Exception:  # openpyxl passes on whatever its ZIP and XML readers raise
            cure = "export it again, as XLSX or CSV"
            raise ValueError(f"{self.file.name} is damaged, or is no workbook: {cure}") from None


def _top(sheet: Any) -> list[list[str]]:
    rows = sheet.iter_rows(max_row=50, values_only=True)
    return [[str(cell) for cell in row if cell is not None] for row in rows]


def _is_valueless(cell: Any) -> bool:
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _as_shown(cell: Any) -> Any:
    """A cell formatted as 60% holds 0.6; keep the sign that the user saw."""
    if cell.value is None:
        return ""
    if isinstance(cell.value, bool):
        return str(cell.value)
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        factor = 100 if "%" in LITERAL.sub("", cell.number_format) else 1
        return f"{cell.value * factor:.12g}%"
    return cell.value
