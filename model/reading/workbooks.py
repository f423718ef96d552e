"""An XLSX workbook's cells, as its user saw them."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openpyxl

from elicit_weigh.model.phrases import listed
from elicit_weigh.model.reading.tables import Upload

LITERAL = re.compile(r'"[^"]*"|\\.')  # text in a number format, which scales nothing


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
